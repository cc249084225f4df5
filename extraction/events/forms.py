"""The complex forms of the paper's Tables 2 and 4."""

from collections.abc import Sequence
from itertools import pairwise

from extraction.events.event import Event, Nugget


def is_inconsecutive(nugget: Nugget) -> bool:
    return len(nugget) > 1 and any(after != before + 1 for before, after in pairwise(nugget))


def is_reversed(nugget: Nugget) -> bool:
    return any(after < before for before, after in pairwise(nugget))


def mentions(events: Sequence[Event]) -> list[Nugget]:
    """Every trigger and argument, once for each place that it fills."""
    nuggets = []
    for event in events:
        nuggets.append(event.trigger)
        for argument in event.arguments:
            nuggets.append(argument.offsets)
    return nuggets


def overlapped(events: Sequence[Event], *, identical: bool = False) -> set[Nugget]:
    """The nuggets that share a token with another mention; with `identical`, one of the same span will do."""
    nuggets = mentions(events) if identical else list(set(mentions(events)))
    seen: set[int] = set()
    shared: set[int] = set()
    for nugget in nuggets:
        if not seen.isdisjoint(nugget):
            shared.update(seen.intersection(nugget))
        seen.update(nugget)
    return {nugget for nugget in nuggets if not shared.isdisjoint(nugget)}
