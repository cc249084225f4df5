"""Writing a dataset's splits in each export format, into a folder or a zip archive alike."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import IO, NamedTuple

import msgspec

from extraction.events import Document, Schema
from extraction.formats import brat_writer, textee
from extraction.formats.argument_rows import HEADER, argument_rows
from extraction.formats.scievents import write_array
from extraction.formats.tables import csv_text

Create = Callable[[str], AbstractContextManager[IO[bytes]]]
"""Opens a new file by its relative name. Only one is open at a time, as a zip archive demands."""
Splits = Mapping[str, Iterable[Document]]


def write_dataset(format_: str, splits: Splits, schema: Schema, create: Create) -> dict[str, int]:
    """Return what the format could not express, and how often."""
    lost = Counter[str]()
    if format_ != "scievents":
        splits = {split: (_counting_extras(each, lost) for each in splits[split]) for split in splits}
    EXPORT_FORMATS[format_].write(splits, schema, create, lost)
    with create("ontology.json") as file:
        file.write(msgspec.json.format(msgspec.json.encode(schema.to_ontology())) + b"\n")
    return dict(+lost)


def _counting_extras(document: Document, lost: Counter[str]) -> Document:
    extras = (event.extra or any(each.extra for each in event.arguments) for event in document.events)
    lost["keys of the source file that SciAnnot does not know (documents that had any)"] += bool(
        document.extra.keys() - {textee.PARENT_KEY} or any(extras)
    )
    return document


def _scievents(splits: Splits, schema: Schema, create: Create, lost: Counter[str]) -> None:
    for split, documents in splits.items():
        with create(f"{split}.json") as file:
            write_array(documents, file)


def _textee(splits: Splits, schema: Schema, create: Create, lost: Counter[str]) -> None:
    for split, documents in splits.items():
        with create(f"{split}.jsonl") as file:
            for document in documents:
                file.write(msgspec.json.encode(textee.document_record(document, lost)) + b"\n")


def _brat(splits: Splits, schema: Schema, create: Create, lost: Counter[str]) -> None:
    with create("annotation.conf") as file:
        file.write(brat_writer.configuration(schema).encode())
    for split, documents in splits.items():
        for document in documents:
            stem = f"{split}/{brat_writer.file_stem(document.doc_id, lost)}"
            with create(f"{stem}.txt") as file:
                file.write(document.text.encode())
            with create(f"{stem}.ann") as file:
                file.write(brat_writer.standoff(document, lost).encode())


def _csv(splits: Splits, schema: Schema, create: Create, lost: Counter[str]) -> None:
    with create("arguments.csv") as file:
        file.write(csv_text([HEADER]).encode("utf-8-sig"))  # without the mark, Excel misreads UTF-8
        for split, documents in splits.items():
            for document in documents:
                file.write(csv_text(argument_rows(document, split, lost)).encode())


class ExportFormat(NamedTuple):
    title: str
    summary: str
    write: Callable[[Splits, Schema, Create, Counter[str]], None]


EXPORT_FORMATS = {
    "scievents": ExportFormat("SciEvents JSON", "Loses nothing.", _scievents),
    "brat": ExportFormat("brat standoff", "Keeps every event, but not titles or years.", _brat),
    "textee": ExportFormat("TextEE JSON Lines", "Cannot hold inconsecutive nuggets.", _textee),
    "csv": ExportFormat("CSV of arguments", "One row for each argument, without the text.", _csv),
}
