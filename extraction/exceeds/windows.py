"""Cutting a long document into runs of tokens that the encoder can read, at sentence ends where possible."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from extraction.events import Document

WIDEST = 512
_NARROWEST = 96
_PIECES_PER_TOKEN = 1.25


class Window(NamedTuple):
    start: int
    stop: int
    core: range
    """The tokens whose triggers are this window's to report. The cores of a document tile it."""


def needed_window(documents: Sequence[Document]) -> int:
    """Twice the pieces within which 99% of arguments lie with their triggers.

    Where events keep to a sentence, narrow windows are both quicker and more accurate than whole abstracts.
    """
    joined = (e.trigger + a.offsets for document in documents for e in document.events for a in e.arguments)
    reach = np.percentile([max(offsets) - min(offsets) for offsets in joined] or [0], 99)
    return int(np.clip(2 * _PIECES_PER_TOKEN * reach, _NARROWEST, WIDEST))


def overlapping(edges: np.ndarray, ends: np.ndarray, size: int) -> list[Window]:
    """Windows of at most `size` pieces that overlap by a quarter to a half, for prediction.

    `edges` [tokens + 1] counts the pieces before each token, and `ends` [tokens] marks sentence ends.
    """
    windows: list[Window] = []
    start = owned = 0
    while owned < len(ends):
        stop = _stop(edges, ends, start, size)
        following = _sentence_start(ends, (start + stop + 1) // 2, stop - (stop - start) // 4)
        limit = stop if stop == len(ends) else max(owned, (following + stop) // 2)
        windows.append(Window(start, stop, range(owned, limit)))
        start, owned = following, limit
    return windows


def partition(edges: np.ndarray, ends: np.ndarray, size: int, random: Random) -> list[Window]:
    """Windows that do not overlap, for training. The cuts fall elsewhere each time."""
    windows = []
    start = 0
    while start < len(ends):
        fits = edges[-1] - edges[start] <= size
        stop = _stop(edges, ends, start, size if fits or start else random.randint(size // 2, size))
        windows.append(Window(start, stop, range(start, stop)))
        start = stop
    return windows


def _stop(edges: np.ndarray, ends: np.ndarray, start: int, size: int) -> int:
    stop = max(start + 1, int(np.searchsorted(edges, edges[start] + size, side="right")) - 1)
    return stop if stop == len(ends) else _sentence_start(ends, start + 1 + (stop - start) // 3, stop)


def _sentence_start(ends: np.ndarray, lowest: int, highest: int) -> int:
    """The last sentence start from `lowest` to `highest`, or `highest` if there is none."""
    found = np.flatnonzero(ends[lowest - 1 : highest])
    return lowest + int(found[-1]) if len(found) else highest
