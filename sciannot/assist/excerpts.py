"""Pieces of a document with some words marked, for templates/assist/excerpt.html."""

from bisect import bisect_right
from typing import NamedTuple

from extraction.events import Document, Event, Nugget


class Piece(NamedTuple):
    gap: str
    text: str
    mark: str
    """One of trigger and argument, or empty."""


def excerpt(document: Document, trigger: Nugget, argument: Nugget = ()) -> list[Piece]:
    """The sentences that hold these words."""
    starts = [*document.sentence_starts, len(document.tokens)]
    first = starts[bisect_right(starts, min(trigger + argument)) - 1]
    stop = starts[bisect_right(starts, max(trigger + argument))]
    marks = dict.fromkeys(argument, "argument") | dict.fromkeys(trigger, "trigger")
    pieces: list[Piece] = []
    for index, (gap, word) in enumerate(
        zip(document.gaps[first:stop], document.words[first:stop], strict=True), first
    ):
        mark = marks.get(index, "")
        if pieces and pieces[-1].mark == mark:
            pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + gap + word)
        else:
            pieces.append(Piece(gap, word, mark))
    return pieces


def event_excerpt(document: Document, event: Event) -> list[Piece]:
    return excerpt(
        document, event.trigger, tuple(i for argument in event.arguments for i in argument.offsets)
    )
