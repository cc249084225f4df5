"""Events as labels on the word-word grid. Only labelled cells are stored.

HTL joins each token of a nugget to the next. THL, in the tail's row and the head's column, closes the
nugget and names its kind. EAL, in the row of a trigger's tail, names the event type and the role twice:
in the column of the argument's head and in that of its tail.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from extraction.events import Event, Nugget
from extraction.events.forms import is_inconsecutive
from extraction.exceeds.labels import Labels


class Chains(NamedTuple):
    """Probabilities of THL and HTL in some cells of a grid; all other cells are empty."""

    length: int
    cells: np.ndarray
    """[cells, 2]: row and column."""
    probabilities: np.ndarray
    """[cells, kinds + 2], in the order of `Labels`."""


class Nuggets(NamedTuple):
    offsets: list[Nugget]
    kinds: np.ndarray
    """[nuggets, kinds]: the probability of each kind."""


class Grid:
    """The labels of the events that lie in tokens `start` to `stop`, counted from `start`."""

    def __init__(self, events: Sequence[Event], labels: Labels, start: int, stop: int) -> None:
        self.length, self._labels, self._start = stop - start, labels, start
        self._kinds: dict[Nugget, set[int]] = defaultdict(set)
        self._roles: dict[tuple[int, int, int, int], set[int]] = defaultdict(set)
        for event in events:
            event_type = labels.type_index.get(event.type)
            if event_type is None:
                continue
            trigger = self._add(event.trigger, labels.first_event + event_type)
            for argument in event.arguments:
                nugget = self._add(argument.offsets, labels.kind_of(event_type, argument))
                if trigger and nugget and argument.role in labels.role_index:
                    for end in (0, -1):
                        cell = (trigger[-1], event_type, nugget[end], end)
                        self._roles[cell].add(labels.role_index[argument.role])

    def _add(self, nugget: Nugget, kind: int | None) -> Nugget:
        nugget = tuple([offset - self._start for offset in nugget])
        if kind is None or not nugget or min(nugget) < 0 or max(nugget) >= self.length:
            return ()
        self._kinds[nugget].add(kind)
        return nugget

    def nuggets(self) -> Nuggets:
        kinds = np.zeros((len(self._kinds), self._labels.kinds), dtype=np.float32)
        for row, found in enumerate(self._kinds.values()):
            kinds[row, list(found)] = 1
        return Nuggets(list(self._kinds), kinds)

    def chains(self) -> Chains:
        found: dict[tuple[int, int], set[int]] = defaultdict(set)
        for nugget, kinds in self._kinds.items():
            found[nugget[-1], nugget[0]] |= (
                kinds | {self._labels.broken} if is_inconsecutive(nugget) else kinds
            )
            for cell in pairwise(nugget):
                found[cell].add(self._labels.step)
        probabilities = np.zeros((len(found), self._labels.kinds + 2), dtype=np.float32)
        for row, cell_labels in enumerate(found.values()):
            probabilities[row, list(cell_labels)] = 1
        return Chains(self.length, np.array(list(found), dtype=np.int64).reshape(-1, 2), probabilities)

    def links(self, pairs: np.ndarray) -> np.ndarray:
        """[pairs, roles] for [pairs, 4] of trigger tail, event type, argument head and argument tail."""
        found = np.zeros((len(pairs), len(self._labels.roles)), dtype=np.float32)
        for index, (row, event_type, head, tail) in enumerate(pairs.tolist()):
            if roles := self._roles.get((row, event_type, head, 0)):
                found[index, list(roles & self._roles.get((row, event_type, tail, -1), set()))] = 1
        return found
