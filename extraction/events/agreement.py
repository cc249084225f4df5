"""Which labels two annotators gave to the same words, and Cohen's kappa over them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from extraction.events.diff import align
from extraction.events.event import Argument, Event

ABSENT = ""
"""The label of a side that did not mark the words at all."""


def confusions(first: Sequence[Event], second: Sequence[Event]) -> Counter[tuple[str, str, str]]:
    """Counts of (level, first's label, second's label). Arguments count within aligned events only."""
    pairs = align(first, second)
    paired = set(pairs.values())
    counts = Counter(("event_type", e.type, ABSENT) for i, e in enumerate(first) if i not in pairs)
    counts.update(("event_type", ABSENT, e.type) for j, e in enumerate(second) if j not in paired)
    for i, j in pairs.items():
        counts["event_type", first[i].type, second[j].type] += 1
        for one, other in _paired_arguments(first[i], second[j]):
            counts["role", one.role if one else ABSENT, other.role if other else ABSENT] += 1
            if (
                one
                and other
                and one.nugget_type
                and other.nugget_type
                and not (one.linked_type and other.linked_type)
            ):
                counts["nugget_type", one.nugget_type, other.nugget_type] += 1
    return counts


def _paired_arguments(first: Event, second: Event) -> Iterator[tuple[Argument | None, Argument | None]]:
    left, right = list(first.arguments), list(second.arguments)
    for same_role in (True, False):
        for one in left.copy():
            fitting = (o for o in right if o.offsets == one.offsets and (o.role == one.role) == same_role)
            if other := next(fitting, None):
                left.remove(one)
                right.remove(other)
                yield one, other
    yield from ((one, None) for one in left)
    yield from ((None, other) for other in right)


def kappa(cells: Mapping[tuple[str, str], int]) -> float | None:
    """Cohen's kappa over what both sides marked. None where chance alone would give full agreement."""
    rows: Counter[str] = Counter()
    columns: Counter[str] = Counter()
    agreed = 0
    for (first, second), count in cells.items():
        if ABSENT not in (first, second):
            rows[first] += count
            columns[second] += count
            agreed += count * (first == second)
    total = rows.total()
    by_chance = sum(count * columns[label] for label, count in rows.items())
    return None if by_chance == total**2 else (agreed * total - by_chance) / (total**2 - by_chance)
