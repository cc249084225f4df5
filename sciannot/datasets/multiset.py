"""Counting more hashes than memory should hold."""

from collections.abc import Iterator
from typing import IO

import numpy as np

from sciannot.datasets.selection import Numbers

_AT_ONCE = 2**19
_RANGES = 256
_FLOORS = (np.arange(_RANGES) - _RANGES // 2) << 56


def run_starts(numbers: Numbers) -> Numbers:
    """Where each run of equal numbers begins."""
    return np.flatnonzero(np.append(True, numbers[1:] != numbers[:-1]))


class Multiset:
    """Each batch is sorted and put aside in `file`, and all are read back one range of values at a time."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._size = file, 0
        # For each batch, where each range begins in the file, and where the last ends.
        self._batches: list[Numbers] = []

    def add(self, numbers: Numbers) -> None:
        # A radix pass leaves hashes nearly sorted. On AMD processors this is twice as fast as `np.sort`.
        numbers = numbers[np.argsort((numbers >> 48).astype(np.int16), kind="stable")]
        numbers.sort(kind="stable")
        self._batches.append(self._size + np.append(np.searchsorted(numbers, _FLOORS), len(numbers)))
        self._size += len(numbers)
        self._file.write(numbers.data)

    def counts(self) -> Iterator[tuple[Numbers, Numbers]]:
        """The distinct numbers, rising, and their counts. Those with the same top byte come in one part."""
        if not self._size:
            return
        step = max(1, _RANGES * _AT_ONCE // self._size)
        for low in range(0, _RANGES, step):
            high = min(low + step, _RANGES)
            part = np.concatenate([self._read(starts[low], starts[high]) for starts in self._batches])
            if len(part):
                part.sort(kind="stable")  # which merges sorted batches, many times faster than the default
                firsts = run_starts(part)
                yield part[firsts], np.diff(firsts, append=len(part))

    def _read(self, start: int, end: int) -> Numbers:
        self._file.seek(8 * start)
        return np.frombuffer(self._file.read(8 * (end - start)), np.int64)
