"""From events with confidences to an annotation that is valid under its schema."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from extraction.events import MAX_EVENTS, Argument, Event, Nugget, Schema
from extraction.events.forms import is_inconsecutive

_Place = tuple[str | None, Nugget]


def confident(
    events: Sequence[Event],
    schema: Schema,
    event_threshold: float,
    argument_threshold: float,
    broken_threshold: float | None = None,
) -> tuple[Event, ...]:
    """The events and arguments that reach their thresholds, in reading order.

    Inconsecutive arguments may have a threshold of their own.
    Links to events that are left out go too, and so does the weakest link of each cycle. Where the schema
    asks for an argument, an event with none above the threshold keeps its likeliest, or goes.
    """

    def enough(argument: Argument) -> bool:
        if broken_threshold is not None and is_inconsecutive(argument.offsets):
            return _confidence(argument) >= broken_threshold
        return _confidence(argument) >= argument_threshold

    ranked = sorted((e for e in events if _confidence(e) >= event_threshold), key=_confidence, reverse=True)
    kept: dict[_Place, Event] = {(event.type, event.trigger): event for event in ranked[:MAX_EVENTS]}
    while True:
        chosen = _choose_arguments(kept, enough, schema.details.needs_argument)
        if not schema.details.needs_argument or len(chosen) == len(kept):
            break
        kept = {place: event for place, event in kept.items() if place in chosen}
    return tuple(
        replace(event, arguments=tuple(sorted(chosen.get(place, ()), key=lambda a: (a.offsets, a.role))))
        for place, event in sorted(kept.items(), key=lambda item: (item[1].trigger, item[1].type))
    )


def _choose_arguments(
    events: dict[_Place, Event], enough: Callable[[Argument], bool], needs_argument: bool
) -> dict[_Place, list[Argument]]:
    offers = [
        (place, argument)
        for place, event in events.items()
        for argument in event.arguments
        if needs_argument or enough(argument)
    ]
    chosen: dict[_Place, list[Argument]] = defaultdict(list)
    children: dict[_Place, set[_Place]] = defaultdict(set)
    for place, argument in sorted(offers, key=lambda offer: _confidence(offer[1]), reverse=True):
        if place in chosen and not enough(argument):
            continue
        if argument.linked_type:
            child = (argument.linked_type, argument.offsets)
            if child not in events or _leads(children, child, place):
                continue
            children[place].add(child)
        chosen[place].append(argument)
    return chosen


def _leads(children: dict[_Place, set[_Place]], start: _Place, goal: _Place) -> bool:
    seen, waiting = {start}, [start]
    while waiting and goal not in seen:
        fresh = children[waiting.pop()] - seen
        seen |= fresh
        waiting.extend(fresh)
    return goal in seen


def _confidence(item: Event | Argument) -> float:
    return 1.0 if item.confidence is None else item.confidence
