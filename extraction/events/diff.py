"""The differences between two annotations of one document. Each is one conflict."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from extraction.events.document import Document
from extraction.events.event import Argument, Event, Nugget, phrase
from extraction.events.links import link_targets

Kind = Literal[
    "missing_event",
    "extra_event",
    "trigger_span",
    "event_type",
    "missing_argument",
    "extra_argument",
    "argument_span",
    "role",
    "nugget_type",
]


class Conflict(Struct, frozen=True):
    """One difference. What is *missing* is only in the later annotation, what is *extra* only in the earlier."""

    kind: Kind
    message: str
    event_before: Event | None
    event_after: Event | None
    argument_before: Argument | None = None
    argument_after: Argument | None = None
    key: str = ""
    """Unique within one diff, and the same for as long as this difference stands."""


def diff(before: Sequence[Event], after: Sequence[Event], document: Document | None = None) -> list[Conflict]:
    """What turns `before` into `after`, in the order of the text.

    A missing or extra event counts once, with its arguments and the links to it. Links follow the
    alignment, so a changed sub-event does not count again in its parents.
    """
    pairs = align(before, after)
    old_targets, new_targets = link_targets(before), link_targets(after)
    matched = {new: new for new in pairs.values()}
    conflicts = [
        Conflict("extra_event", f"Remove {event.name(document)}", event, None)
        for index, event in enumerate(before)
        if index not in pairs
    ]
    conflicts += [
        Conflict("missing_event", f"Add {event.name(document)}", None, event)
        for index, event in enumerate(after)
        if index not in matched
    ]
    for i, j in pairs.items():
        old, new = before[i], after[j]
        if old.trigger != new.trigger:
            message = f"{old.name(document)}: the trigger is {phrase(new.trigger, document)}"
            conflicts.append(Conflict("trigger_span", message, old, new))
        if old.type != new.type:
            conflicts.append(
                Conflict("event_type", f"{old.name(document)}: the type is {new.type}", old, new)
            )
        old_fillers, new_fillers = (
            _fillers(old, old_targets[i], pairs),
            _fillers(new, new_targets[j], matched),
        )
        for kind, was, now in _argument_changes(old_fillers, new_fillers):
            message = f"{new.name(document)}: {_describe(kind, was, now, document)}"
            conflicts.append(Conflict(kind, message, old, new, was, now))
    conflicts.sort(
        key=lambda conflict: next(e.trigger for e in (conflict.event_after, conflict.event_before) if e)
    )
    return list(_keyed(conflicts))


def align(before: Sequence[Event], after: Sequence[Event]) -> dict[int, int]:
    """Which event of `after` each event of `before` became, by index. The closest pairs are taken first."""
    old_marks, new_marks = _marks(before), _marks(after)
    pairs: dict[int, int] = {}
    same = defaultdict(list)
    for j in reversed(range(len(after))):
        same[after[j].type, after[j].trigger, new_marks[j]].append(j)
    for i, event in enumerate(before):
        if twins := same.get((event.type, event.trigger, old_marks[i])):
            pairs[i] = twins.pop()
    free = {j for twins in same.values() for j in twins}
    # Only events on neighbouring tokens, or of one type and the same marks, can be each other.
    by_clue: dict[object, set[int]] = defaultdict(set)
    for j in free:
        for clue in (*after[j].trigger, (after[j].type, new_marks[j])):
            by_clue[clue].add(j)

    def related(i: int) -> set[int]:
        old = before[i]
        clues = [*_around(old.trigger), (old.type, old_marks[i]) if old.arguments else None]
        return {j for clue in clues for j in by_clue.get(clue, ())}

    candidates = sorted(
        (distance, len(old_marks[i] ^ new_marks[j]), abs(old.trigger[0] - after[j].trigger[0]), i, j)
        for i, old in enumerate(before)
        if i not in pairs and old.trigger
        for j in related(i)
        if after[j].trigger and (distance := _distance(old, after[j], old_marks[i], new_marks[j])) is not None
    )
    for *_, i, j in candidates:
        if i not in pairs and j in free:
            pairs[i] = j
            free.remove(j)
    return dict(sorted(pairs.items()))


_Marks = frozenset[tuple[object, ...]]


def _marks(events: Sequence[Event]) -> list[_Marks]:
    """What tells events on one trigger apart: their arguments, and the slots that they fill."""
    marks: list[set[tuple[object, ...]]] = [{*event.fillers} for event in events]
    for event, targets in zip(events, link_targets(events), strict=True):
        for argument, target in zip(event.arguments, targets, strict=True):
            if target is not None:
                marks[target].add((event.trigger, argument.role))
    return [frozenset(mark) for mark in marks]


def _distance(old: Event, new: Event, old_marks: _Marks, new_marks: _Marks) -> int | None:
    """How far one event is from being the other, or None if they are different events."""
    if old.trigger == new.trigger:
        return 0 if old.type == new.type else 1
    if old.type == new.type:
        if _near(old.trigger, new.trigger):
            return 1
        return 2 if old.arguments and old_marks == new_marks else None
    return 3 if not set(old.trigger).isdisjoint(new.trigger) else None


def _around(nugget: Nugget) -> set[int]:
    return {offset + step for offset in nugget for step in (-1, 0, 1)}


def _near(one: Nugget, other: Nugget) -> bool:
    return not _around(one).isdisjoint(other)


class _Filler(NamedTuple):
    argument: Argument
    identity: int | Nugget
    """A sub-event's index in the later annotation, or a nugget's offsets."""
    nugget_type: str | None


def _fillers(event: Event, targets: Sequence[int | None], renumber: dict[int, int]) -> list[_Filler]:
    return [
        _Filler(a, a.offsets, a.nugget_type) if target is None else _Filler(a, renumber[target], None)
        for a, target in zip(event.arguments, targets, strict=True)
        if target is None or target in renumber
    ]


def _same_role(old: _Filler, new: _Filler) -> bool:
    return old.argument.role == new.argument.role


# Tried in order; each pass sees only the arguments that the passes before it left unpaired.
_PASSES: list[tuple[Kind | None, Callable[[_Filler, _Filler], bool]]] = [
    (None, lambda old, new: _same_role(old, new) and old[1:] == new[1:]),
    (
        "nugget_type",
        lambda old, new: (
            _same_role(old, new)
            and old.argument.offsets == new.argument.offsets
            and old.argument.nugget_type != new.argument.nugget_type
        ),
    ),
    ("role", lambda old, new: not _same_role(old, new) and old.identity == new.identity),
    (
        "argument_span",
        lambda old, new: (
            _same_role(old, new) and not set(old.argument.offsets).isdisjoint(new.argument.offsets)
        ),
    ),
    (
        "argument_span",
        lambda old, new: _same_role(old, new) and _near(old.argument.offsets, new.argument.offsets),
    ),
]


def _argument_changes(
    before: list[_Filler], after: list[_Filler]
) -> Iterator[tuple[Kind, Argument | None, Argument | None]]:
    for kind, fits in _PASSES:
        unpaired = []
        for old in before:
            new = next((new for new in after if fits(old, new)), None)
            if new is None:
                unpaired.append(old)
                continue
            after.remove(new)
            if kind:
                yield kind, old.argument, new.argument
        before = unpaired
    yield from (("extra_argument", old.argument, None) for old in before)
    yield from (("missing_argument", None, new.argument) for new in after)


def _describe(kind: Kind, was: Argument | None, now: Argument | None, document: Document | None) -> str:
    if was is None or now is None:
        verb, argument = ("add", now) if was is None else ("remove", was)
        assert argument is not None
        return f"{verb} {argument.role} {phrase(argument.offsets, document)}"
    said = phrase(was.offsets, document)
    if kind == "role":
        return f"{said} is {now.role}, not {was.role}"
    if kind == "nugget_type":
        return f"{was.role} {said} is {now.nugget_type or 'untyped'}, not {was.nugget_type or 'untyped'}"
    return f"{was.role} is {phrase(now.offsets, document)}, not {said}"


def _keyed(conflicts: Sequence[Conflict]) -> Iterator[Conflict]:
    seen: Counter[str] = Counter()
    for conflict in conflicts:
        event = conflict.event_before or conflict.event_after
        argument = conflict.argument_before or conflict.argument_after
        assert event is not None
        # Without the names of types and roles, which a schema change may alter.
        parts = [
            conflict.kind,
            *([event.id] if event.id else event.trigger),
            *(argument.offsets if argument else ()),
        ]
        key = ":".join(map(str, parts))
        seen[key] += 1
        yield replace(conflict, key=key if seen[key] == 1 else f"{key}#{seen[key]}")
