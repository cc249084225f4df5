"""A flat table with one row for each argument, for spreadsheets and data frames."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from extraction.events import Document, Nugget, link_targets
from extraction.formats.tables import Cell

HEADER = [
    *("doc_id", "split", "title", "year", "event", "event_type", "trigger", "trigger_offsets"),
    *("role", "nugget_type", "argument", "argument_offsets", "sub_event"),
]


def argument_rows(document: Document, split: str, lost: Counter[str]) -> Iterator[list[Cell]]:
    """Events are numbered from 1 in each document. One without arguments still gets a row."""
    words, gaps = document.words, document.gaps

    def cells(nugget: Nugget) -> list[Cell]:
        text = words[nugget[0]]
        for before, offset in pairwise(nugget):
            text += (" " if gaps[offset] or offset != before + 1 else "") + words[offset]
        return [text, " ".join(map(str, nugget))]

    lost["the text outside nuggets (documents)"] += 1
    lost["documents without events"] += not document.events
    for index, (event, targets) in enumerate(
        zip(document.events, link_targets(document.events), strict=True)
    ):
        start: list[Cell] = [document.doc_id, split, document.title, document.year, index + 1, event.type]
        start += cells(event.trigger)
        for argument, target in zip(event.arguments, targets, strict=True):
            child = None if target is None else target + 1
            yield [*start, argument.role, argument.nugget_type, *cells(argument.offsets), child]
        if not event.arguments:
            yield [*start, *[None] * (len(HEADER) - len(start))]
