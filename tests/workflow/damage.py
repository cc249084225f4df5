"""Known mistakes to plant in an annotation. Each is legal under the schema and is exactly one conflict."""

from collections import Counter

from msgspec.structs import replace

from extraction.events import SCIEVENTS, Argument, Event, explicit_links
from extraction.events.forms import mentions


def damage(events, n_tokens, count, random):
    """The events with up to `count` mistakes, each in another event, and the kinds of conflict that they are."""
    events = list(explicit_links(events))
    used = {offset + step for nugget in mentions(events) for offset in nugget for step in (-2, -1, 0, 1, 2)}
    linked = {argument.event_id for event in events for argument in event.arguments}
    triggers = Counter(offset for event in events for offset in event.trigger)
    # Triggers that stand apart, so that a damaged event cannot be mistaken for its neighbour.
    apart = [
        event
        for event in events
        if sum(triggers[offset] for offset in range(min(event.trigger) - 2, max(event.trigger) + 3))
        == len(event.trigger)
    ]
    kinds = Counter()
    for event in random.sample(apart, min(count, len(apart))):
        spare = [offset for offset in range(n_tokens) if offset not in used]
        word = random.choice(spare) if spare else None
        options = dict(_mistakes(event, event.id in linked, word, n_tokens))
        if not options:
            continue
        kind = random.choice(sorted(options))
        place = events.index(event)
        events[place : place + 1] = options[kind]
        used |= {word + step for step in (-2, -1, 0, 1, 2)} if spare else set()
        kinds[kind] += 1
    return _relinked(events), kinds


def _mistakes(event, is_linked, word, n_tokens):
    """(kind, what stands in the event's place). Kinds are named as the inspector who mends them sees them."""
    roles = SCIEVENTS.event_types[event.type]
    if not is_linked:
        yield "missing_event", []
        for code in SCIEVENTS.event_types:
            if code != event.type and all(
                SCIEVENTS.allows(code, a.role, a.nugget_type) for a in event.arguments
            ):
                yield "event_type", [replace(event, type=code)]
    if (after := max(event.trigger) + 1) < n_tokens:
        yield "trigger_span", [replace(event, trigger=(*event.trigger, after))]
    if word is not None:
        yield "extra_event", [event, Event("ITT", (word,), (Argument("Target", (word,), "TAK"),), f"x{word}")]
        role, fillers = next(iter(roles.items()))
        extra = Argument(role, (word,), next(filler for filler in fillers if not filler.startswith("E-")))
        yield "extra_argument", [replace(event, arguments=(*event.arguments, extra))]
    for place, argument in enumerate(event.arguments):
        others = event.arguments[:place] + event.arguments[place + 1 :]
        if argument.linked_type or any(
            not set(other.offsets).isdisjoint(argument.offsets) for other in others
        ):
            continue

        def changed(others=others, argument=argument, **change):
            return [replace(event, arguments=(*others, replace(argument, **change)))]

        if others:
            yield "missing_argument", [replace(event, arguments=others)]
        if len(argument.offsets) > 1:
            yield "argument_span", changed(offsets=argument.offsets[1:])
        for role, fillers in roles.items():
            if role != argument.role and argument.nugget_type in fillers:
                yield "role", changed(role=role)
        for filler in roles[argument.role]:
            if filler != argument.nugget_type and not filler.startswith("E-"):
                yield "nugget_type", changed(nugget_type=filler)


def _relinked(events):
    triggers = {event.id: event.trigger for event in events}
    return [
        replace(
            event,
            arguments=tuple(replace(a, offsets=triggers.get(a.event_id, a.offsets)) for a in event.arguments),
        )
        for event in events
    ]
