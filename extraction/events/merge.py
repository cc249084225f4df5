"""Merging several annotations of one document: what all agree on, and the choices that remain."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from msgspec import Struct

from extraction.events.diff import align
from extraction.events.event import Event
from extraction.events.links import explicit_links, with_ids


class Choice(Struct, frozen=True):
    """One event on which the versions differ: each version's form of it, or None where it has none."""

    id: str
    options: tuple[Event | None, ...]


def merge(versions: Sequence[Sequence[Event]]) -> tuple[tuple[Event, ...], list[Choice]]:
    """The agreed events, and the choices with sub-events before their parents.

    Every version of an event gets the same id, and links use those ids. A parent is agreed only if its
    sub-events are, so the agreed events are a whole annotation.
    """
    rows: dict[str, list[Event | None]] = {}
    for column, version in enumerate(versions):
        for event in _under_shared_ids(explicit_links(version), rows):
            rows.setdefault(event.id or "", [None] * len(versions))[column] = event
    children = {
        name: sorted(
            {a.event_id for event in row if event for a in event.arguments if a.event_id} & rows.keys()
        )
        for name, row in sorted(rows.items(), key=lambda item: _first(item[1]).trigger)
    }
    disputed = {name for name, row in rows.items() if len({event and _content(event) for event in row}) > 1}
    while parents := {name for name in rows.keys() - disputed if not disputed.isdisjoint(children[name])}:
        disputed |= parents
    try:
        order = list(TopologicalSorter(children).static_order())
    except CycleError:
        order = list(children)
    agreed = tuple(_first(row) for name, row in rows.items() if name not in disputed)
    return agreed, [Choice(name, tuple(rows[name])) for name in order if name in disputed]


def _under_shared_ids(events: Sequence[Event], rows: dict[str, list[Event | None]]) -> list[Event]:
    known = list(rows)
    pairs = align([_first(row) for row in rows.values()], events)
    names = {events[new].id: known[old] for old, new in pairs.items()}
    taken = set(known)
    for event in events:
        if event.id not in names:
            name = event.id or ""
            while name in taken:
                name += "+"
            names[event.id] = name
            taken.add(name)
    return with_ids(events, names)


def _first(row: Sequence[Event | None]) -> Event:
    return next(event for event in row if event)


def _content(event: Event) -> object:
    fillers = frozenset((a.role, a.event_id or (a.offsets, a.nugget_type)) for a in event.arguments)
    return event.type, event.trigger, fillers
