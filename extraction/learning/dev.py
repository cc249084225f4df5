"""The documents on which a run checks itself."""

import time
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from extraction.errors import InputError
from extraction.events import Document, Schema


def with_dev(
    documents: Sequence[Document], dev: Sequence[Document], schema: Schema
) -> tuple[list[Document], list[Document]]:
    """Both in an order of their own, so that any first part of dev is a fair sample."""

    def known(document: Document) -> bool:
        return any(event.type in schema.event_types for event in document.events)

    documents, dev = ([document for document in part if document.tokens] for part in (documents, dev))
    if not any(map(known, documents)):
        raise InputError("no training document has an event of a type that the schema knows")
    if dev and not any(map(known, dev)):
        raise InputError("no dev document has an event of a type that the schema knows")
    Random(0).shuffle(documents)
    Random(0).shuffle(dev)
    if not dev:
        annotated = [document for document in documents if known(document)]
        dev = annotated[: len(annotated) // 10]
        borrowed = set(map(id, dev))
        documents = [document for document in documents if id(document) not in borrowed]
    return documents, dev or documents


def first_tokens(documents: Sequence[Document], tokens: int) -> list[Document]:
    """The first documents that together have that many tokens."""
    taken = []
    for document in documents:
        if tokens <= 0:
            break
        taken.append(document)
        tokens -= len(document.tokens)
    return taken


def within(documents: Iterable[Document], seconds: float) -> Iterator[Document]:
    """As many documents as their reader gets through in that time, and at least one."""
    deadline = time.monotonic() + seconds
    for document in documents:
        yield document
        if time.monotonic() > deadline:
            return
