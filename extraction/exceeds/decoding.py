"""From a grid to candidate events, by the paper's three rules. The work is bounded on any grid."""

import heapq
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from extraction.events import Nugget
from extraction.exceeds.grid import Chains, Nuggets
from extraction.exceeds.labels import Labels

FLOOR = 0.01
"""Anything less likely is not looked at."""
MAX_BROKEN = 64
MAX_JUMPS = 64
MAX_TRIES = 32
"""For the chain of one inconsecutive nugget."""
_JUMP_FLOOR = 0.004
_PAIRS_PER_TOKEN = 8
MAX_NEIGHBOURS = 64
"""The nuggets nearest to a trigger that may fill its roles."""
MAX_FILLERS = 48

Links = Callable[[np.ndarray], np.ndarray]
"""EAL probabilities, as `Grid.links` gives them."""


class Filler(NamedTuple):
    role: str
    offsets: Nugget
    nugget_type: str | None
    nugget: float
    """The probability that this is a nugget of a kind that the role takes."""
    link: float
    """The probability that it fills the role, if so."""


class Candidate(NamedTuple):
    type: str
    trigger: Nugget
    probability: float
    fillers: list[Filler]
    """The likeliest first."""


class Pairs(NamedTuple):
    """The triggers and nuggets that the schema lets an EAL join."""

    trigger: np.ndarray
    nugget: np.ndarray
    cells: np.ndarray
    """[pairs, 4], as `Links` takes them."""
    kinds: np.ndarray
    """[pairs, kinds]"""
    fits: np.ndarray
    """[pairs, roles]: the probability that the nugget is of a kind that the role takes."""


def decode(chains: Chains, links: Links, labels: Labels) -> list[Candidate]:
    nuggets = find_nuggets(chains, labels)
    triggers = find_triggers(nuggets, labels, 2 * chains.length)
    return attach(triggers, nuggets, links, labels, _PAIRS_PER_TOKEN * chains.length + 100)


def find_nuggets(chains: Chains, labels: Labels) -> Nuggets:
    """Rule 1: a THL makes a nugget only if a chain of HTLs leads from its head to its tail."""
    rows, columns = chains.cells.T
    steps, adjacent = chains.probabilities[:, labels.step], columns == rows + 1
    joined = set(rows[adjacent & (steps >= FLOOR)].tolist())
    run_ends = list(range(chains.length))
    for token in sorted(joined, reverse=True):
        run_ends[token] = run_ends[token + 1]
    jumps = [
        (int(rows[index]), int(columns[index]), 2 * float(steps[index]))
        for index in _likeliest(steps * ~adjacent, MAX_JUMPS, _JUMP_FLOOR)
    ]

    kinds = chains.probabilities[:, : labels.kinds]
    strength, broken = kinds.max(axis=1), chains.probabilities[:, labels.broken]
    found: list[tuple[Nugget, int, float]] = []
    for index in _likeliest(strength * (1 - broken), 4 * chains.length):
        tail, head = chains.cells[index].tolist()
        if head <= tail <= run_ends[head]:
            found.append((tuple(range(head, tail + 1)), index, 1 - broken[index]))
    rows_of = {(nugget[0], nugget[-1]): index for nugget, index, _ in found}
    for index in _likeliest(strength * broken, MAX_BROKEN):
        tail, head = chains.cells[index].tolist()
        if ways := _broken_chains(head, tail, run_ends, jumps):
            # The THL says that there is such a nugget, so its chains only compete with each other.
            # The first and last fragments of the right one tend to look like nuggets of its kind.
            total, kind = sum(ways.values()), kinds[index].argmax()
            for chain in ways:
                for fragment in outer_fragments(chain):
                    likeness = float(kinds[rows_of[fragment], kind]) if fragment in rows_of else 0
                    ways[chain] *= (likeness + FLOOR) ** 0.75
            share = max(ways.values()) / sum(ways.values()) * total / (total + _JUMP_FLOOR)
            found.append((max(ways, key=ways.__getitem__), index, broken[index] * share))
    weights = np.array([weight for _, _, weight in found], dtype=np.float32)
    return Nuggets([nugget for nugget, _, _ in found], kinds[[i for _, i, _ in found]] * weights[:, None])


def _broken_chains(
    head: int, tail: int, run_ends: Sequence[int], jumps: Sequence[tuple[int, int, float]]
) -> dict[Nugget, float]:
    """Chains that jump at least once and hold no token twice, each with the product of its jumps' weights.

    `run_ends` tells how far single steps lead from each token. The heaviest beginnings are tried first.
    """
    ways: dict[Nugget, float] = {}
    waiting: list[tuple[float, Nugget, int]] = [(-1.0, (), head)]
    for _ in range(MAX_TRIES):
        if not waiting:
            break
        weight, before, start = heapq.heappop(waiting)
        end = min([run_ends[start], *(token - 1 for token in before if token >= start)])
        if before and start <= tail <= end:
            ways[(*before, *range(start, tail + 1))] = -weight
            end = tail - 1
        for source, target, factor in jumps:
            if -weight * factor < _JUMP_FLOOR:
                break
            if start <= source <= end and not start <= target <= source and target not in before:
                heapq.heappush(waiting, (weight * factor, (*before, *range(start, source + 1)), target))
    return ways


def outer_fragments(chain: Nugget) -> tuple[tuple[int, int], tuple[int, int]]:
    """The head and tail of the first and of the last consecutive run."""
    gaps = [(before, after) for before, after in pairwise(chain) if after != before + 1]
    return (chain[0], gaps[0][0]), (gaps[-1][1], chain[-1])


def find_triggers(nuggets: Nuggets, labels: Labels, limit: int) -> list[tuple[Nugget, int, float]]:
    """Offsets, event type and probability, the likeliest first."""
    probabilities = nuggets.kinds[:, labels.first_event :].ravel()
    count = len(labels.event_types)
    return [
        (nuggets.offsets[index // count], index % count, float(probabilities[index]))
        for index in _likeliest(probabilities, limit)
    ]


def legal_pairs(triggers: Sequence[tuple[Nugget, int, float]], nuggets: Nuggets, labels: Labels) -> Pairs:
    """Rule 3: an EAL counts only where the schema allows it, and no event is its own argument."""
    rows = np.array([(offsets[-1], code, offsets[0]) for offsets, code, _ in triggers], dtype=np.int64)
    ends = np.array([(offsets[0], offsets[-1]) for offsets in nuggets.offsets], dtype=np.int64)
    rows, ends = rows.reshape(-1, 3), ends.reshape(-1, 2)
    distances = np.abs(rows[:, 0, None, None] - ends[None]).min(axis=2)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :MAX_NEIGHBOURS]
    trigger, nugget = np.repeat(np.arange(len(rows)), nearest.shape[1]), nearest.ravel()
    cells = np.concatenate([rows[trigger, :2], ends[nugget]], axis=1)
    kinds = nuggets.kinds[nugget]
    itself = np.flatnonzero((rows[trigger, 2] == cells[:, 2]) & (cells[:, 0] == cells[:, 3]))
    kinds[itself, labels.first_event + cells[itself, 1]] = 0
    fits = np.zeros((len(cells), len(labels.roles)), dtype=np.float32)
    for code in np.unique(rows[:, 1]):
        chosen = cells[:, 1] == code
        fits[chosen] = np.einsum("pk,rk->pr", kinds[chosen], labels.legal[code].astype(np.float32))
    kept = fits.max(axis=1, initial=0) >= FLOOR
    return Pairs(trigger[kept], nugget[kept], cells[kept], kinds[kept], np.minimum(fits[kept], 1))


def attach(
    triggers: Sequence[tuple[Nugget, int, float]],
    nuggets: Nuggets,
    links: Links,
    labels: Labels,
    limit: int | None = None,
) -> list[Candidate]:
    """Rule 2: a nugget is kept only as the argument of a trigger. At most `limit` pairs are scored."""
    candidates = [Candidate(labels.event_types[code], offsets, p, []) for offsets, code, p in triggers]
    pairs = legal_pairs(triggers, nuggets, labels)
    if not len(pairs.cells):
        return candidates
    if limit and len(pairs.cells) > limit:
        promise = np.array([p for _, _, p in triggers])[pairs.trigger] * pairs.fits.max(axis=1)
        promise /= 10 + np.abs(pairs.cells[:, 2] - pairs.cells[:, 0])
        kept = _likeliest(promise, limit, 0)
        pairs = Pairs(*(array[kept] for array in pairs))
    linked = links(pairs.cells)
    for index in _likeliest((pairs.fits * linked).ravel(), MAX_FILLERS * len(triggers)):
        pair, role = divmod(index, len(labels.roles))
        fillers = candidates[pairs.trigger[pair]].fillers
        if len(fillers) < MAX_FILLERS:
            kind = (pairs.kinds[pair] * labels.legal[pairs.cells[pair, 1], role]).argmax()
            offsets, fit = nuggets.offsets[pairs.nugget[pair]], float(pairs.fits[pair, role])
            fillers.append(
                Filler(labels.roles[role], offsets, labels.nugget_types[kind], fit, float(linked[pair, role]))
            )
    return candidates


def _likeliest(probabilities: np.ndarray, limit: int, floor: float = FLOOR) -> list[int]:
    possible = np.flatnonzero(probabilities >= floor)
    return possible[np.argsort(-probabilities[possible], kind="stable")[:limit]].tolist()
