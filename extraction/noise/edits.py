"""Rewriting tokens, so that the text, the sentences and every nugget follow."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from extraction.events import Document, Event, Nugget
from extraction.events.tokens import token_spans


class Edit(NamedTuple):
    """The tokens from `start` up to `stop` give way to `text`, which is tokenised as raw text is."""

    start: int
    stop: int
    text: str


def editable(document: Document) -> Iterator[tuple[int, str]]:
    """Each token that has a letter and stands in the text, as it was written."""
    for index, (start, end) in enumerate(document.spans):
        if any(map(str.isalpha, word := document.text[start:end])):
            yield index, word


def rewrite(document: Document, edits: Iterable[Edit]) -> Document:
    """The edited document, with its events and arguments in their old order.

    A nugget holds whatever came of its tokens, in their order. Edits must not overlap, empty a token or
    cross the start of a sentence.
    """
    edit_at = {edit.start: edit for edit in edits}
    if not edit_at:
        return document
    lowered = all(token == token.lower() for token in document.tokens)
    gaps, parts = document.gaps, []
    tokens: list[str] = []
    heirs: list[range] = []
    while (index := len(heirs)) < len(document.tokens):
        first = len(tokens)
        if edit := edit_at.get(index):
            _, stop, text = edit
            tokens += [text[a:b].lower() if lowered else text[a:b] for a, b in token_spans(text)]
        else:
            stop, text = index + 1, document.text[slice(*document.spans[index])]
            tokens.append(document.tokens[index])
        parts += [gaps[index], text]
        heirs += [range(first, len(tokens))] * (stop - index)

    def follow(nugget: Nugget) -> Nugget:
        return tuple(dict.fromkeys(heir for token in nugget for heir in heirs[token]))

    def moved(event: Event) -> Event:
        arguments = tuple(replace(a, offsets=follow(a.offsets)) for a in event.arguments)
        return replace(event, trigger=follow(event.trigger), arguments=arguments)

    edited = replace(
        document,
        text="".join(parts) + document.text[document.spans[-1][1] :],
        tokens=tuple(tokens),
        events=tuple(map(moved, document.events)),
    )
    words, starts = edited.words, [heirs[start][0] for start in document.sentence_starts]
    return replace(edited, sentences=tuple(" ".join(words[a:b]) for a, b in pairwise([*starts, len(words)])))
