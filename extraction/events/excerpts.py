"""Parts of a document as its author wrote them, with some words marked."""

from bisect import bisect_right
from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from extraction.events.document import Document
from extraction.events.event import Event, Nugget

Mark = Literal["trigger", "argument", ""]


class Piece(Struct):
    """A run of words with one mark, and the space before it."""

    gap: str
    text: str
    mark: Mark


def marked(
    document: Document, shown: range, trigger: Collection[int], argument: Collection[int] = ()
) -> list[Piece]:
    words, gaps = document.words, document.gaps
    pieces: list[Piece] = []
    for offset in shown:
        mark: Mark = "trigger" if offset in trigger else "argument" if offset in argument else ""
        if pieces and pieces[-1].mark == mark:
            pieces[-1].text += gaps[offset] + words[offset]
        else:
            pieces.append(Piece(gaps[offset] if pieces else "", words[offset], mark))
    return pieces


def excerpt(document: Document, trigger: Nugget, argument: Nugget = ()) -> list[Piece]:
    """The sentences that hold these words."""
    starts = [*document.sentence_starts, len(document.tokens)]
    first = starts[bisect_right(starts, min(trigger + argument)) - 1]
    stop = starts[bisect_right(starts, max(trigger + argument))]
    return marked(document, range(first, stop), trigger, argument)


def event_excerpt(document: Document, event: Event) -> list[Piece]:
    filled = tuple(offset for argument in event.arguments for offset in argument.offsets)
    return excerpt(document, event.trigger, filled)
