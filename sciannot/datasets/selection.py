"""Choosing the documents that statistics and search look at, and reading their packed mentions."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from django.db.models import QuerySet
from msgspec import Meta, Struct
from numpy.typing import NDArray

from extraction.errors import InputError
from extraction.events.statistics import Label
from sciannot.corpus.models import Document
from sciannot.datasets.index import KIND, LABEL_SHIFT
from sciannot.datasets.models import Entry
from sciannot.fields import Line
from sciannot.pacing import batches
from sciannot.projects.models import Project

ANY_STATE = "any"
Numbers = NDArray[np.int64]
_BATCH = 5000


class Filters(Struct, kw_only=True, omit_defaults=True):
    split: Literal["train", "dev", "test"] | None = None
    year: Annotated[int, Meta(ge=0, le=9999)] | None = None
    annotator: Line | None = None
    state: Line | None = None


def entries(project: Project, filters: Filters, default_state: str) -> QuerySet[Entry]:
    state = filters.state or default_state
    if state not in (ANY_STATE, *Document.COUNTED):
        raise InputError(f"There is no state {state}. The states are {', '.join(Document.COUNTED)} and any.")
    conditions = {
        "document__project": project,
        "document__state": None if state == ANY_STATE else state,
        "document__split": filters.split,
        "document__year": filters.year,
        "annotator__username": filters.annotator,
    }
    chosen = Entry.objects.filter(**{key: value for key, value in conditions.items() if value is not None})
    return chosen.exclude(document__state__in=Document.UNCOUNTED) if state == ANY_STATE else chosen


def columns(chosen: QuerySet[Entry], *fields: str) -> Iterator[list[tuple[Any, ...]]]:
    """The fields' values, some thousands of entries at a time, so that memory stays flat."""
    for rows in batches(chosen.values_list(*fields).iterator(_BATCH), _BATCH):
        yield list(zip(*rows, strict=True))


class Mentions:
    """The mentions of some entries, in one row."""

    def __init__(
        self, documents: tuple[int, ...], kinds: tuple[bytes, ...], phrases: tuple[str, ...] = ()
    ) -> None:
        self.kinds = unpacked(kinds)
        sizes = np.fromiter(map(len, kinds), np.int64, len(kinds)) // self.kinds.itemsize
        self.documents = np.repeat(documents, sizes)
        self.numbers = np.arange(len(self.kinds)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        # Each mention's words follow a line break, and one more ends the last.
        self.phrases = b"".join([*(lines[:-1].encode() for lines in phrases), b"\n"])
        self._text = np.frombuffer(self.phrases, np.uint8)

    @cached_property
    def _line_starts(self) -> Numbers:
        return np.flatnonzero(self._text == ord("\n"))

    def holding(self, pattern: str) -> NDArray[np.bool_]:
        """Whose words hold the pattern. Common words occur too often for a loop over matches."""
        text, wanted = self._text, pattern.encode()
        room = max(len(text) - len(wanted) + 1, 0)
        starts = np.flatnonzero((text[:room] == wanted[0]) & (text[1 : room + 1] == wanted[1]))
        for place, byte in enumerate(wanted[2:], 2):
            starts = starts[text[starts + place] == byte]
        found = np.zeros(len(self.kinds), bool)
        found[np.searchsorted(self._line_starts, starts, "right") - 1] = True
        return found


def unpacked(kinds: tuple[bytes, ...]) -> Numbers:
    return np.frombuffer(b"".join(kinds), KIND)


def by_label(labels: Mapping[int, Label], value: Callable[[Label], int]) -> Callable[[Numbers], Numbers]:
    """A function from packed kinds to `value` of their labels. A label newer than `labels` gives 0."""
    table = np.zeros(max(labels, default=0) + 2, np.int64)
    for pk, label in labels.items():
        table[pk] = value(label)
    return lambda kinds: table.take(kinds >> LABEL_SHIFT, mode="clip")
