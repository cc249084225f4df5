"""Which event a sub-event argument points at."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

from msgspec.structs import replace

from extraction.events.event import Event, Nugget

LinkTargets = list[list[int | None]]


def link_targets(events: Sequence[Event]) -> LinkTargets:
    """For each argument of each event, the index of its sub-event; None for a nugget or a broken link.

    Offsets and type name the target. Where several events fit, `event_id` decides; without it, the
    first that is not the parent itself is meant.
    """
    by_place = _by_place(events)
    triggers = {event.trigger for event in events}
    targets: LinkTargets = []
    for parent, event in enumerate(events):
        row: list[int | None] = []
        for argument in event.arguments:
            fitting = argument.offsets in triggers and by_place.get((argument.linked_type, argument.offsets))
            if not fitting:
                row.append(None)
            elif argument.event_id is not None:
                row.append(next((i for i in fitting if events[i].id == argument.event_id), None))
            else:
                row.append(next((i for i in fitting if i != parent), parent))
        targets.append(row)
    return targets


def explicit_links(events: Sequence[Event], prefix: str = "e") -> tuple[Event, ...]:
    """The same events, each with an id of its own and each link with its target's. Ids in use are kept."""
    taken = {event.id for event in events}
    fresh = (name for number in count(1) if (name := f"{prefix}{number}") not in taken)
    ids: dict[str, None] = {}
    for event in events:
        ids[event.id if event.id and event.id not in ids else next(fresh)] = None
    names = list(ids)
    return _relink(events, link_targets(events), dict(enumerate(names)))


def implicit_links(events: Sequence[Event]) -> tuple[Event, ...]:
    """The same events, with ids only where offsets and type would not tell which one a link means."""
    by_place = _by_place(events)
    targets = link_targets(events)
    linked = {target for row in targets for target in row if target is not None}
    names = {i: f"e{i + 1}" for i in linked if len(by_place[events[i].type, events[i].trigger]) > 1}
    return _relink(events, targets, names)


def with_ids(events: Sequence[Event], ids: Mapping[str | None, str]) -> list[Event]:
    """Events with explicit links, under new ids. `ids` maps each old one to its new one."""
    return [
        replace(
            event,
            id=ids[event.id],
            arguments=tuple(replace(a, event_id=ids.get(a.event_id)) for a in event.arguments),
        )
        for event in events
    ]


def reaches(targets: LinkTargets, start: int) -> set[int]:
    """The sub-events of event `start` at any depth. It is among them only if it lies on a cycle."""
    seen: set[int] = set()
    waiting = [start]
    while waiting:
        children = {child for child in targets[waiting.pop()] if child is not None} - seen
        seen |= children
        waiting.extend(children)
    return seen


def _by_place(events: Sequence[Event]) -> dict[tuple[str | None, Nugget], list[int]]:
    places: dict[tuple[str | None, Nugget], list[int]] = defaultdict(list)
    for index, event in enumerate(events):
        places[event.type, event.trigger].append(index)
    return places


def _relink(events: Sequence[Event], targets: LinkTargets, names: dict[int, str]) -> tuple[Event, ...]:
    return tuple(
        replace(
            event,
            id=names.get(index),
            arguments=tuple(
                argument if target is None else replace(argument, event_id=names.get(target))
                for argument, target in zip(event.arguments, targets[index], strict=True)
            ),
        )
        for index, event in enumerate(events)
    )
