"""The rules that an annotation can break."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from extraction.events.document import Document
from extraction.events.event import Argument, Event, Nugget, phrase
from extraction.events.links import link_targets, reaches
from extraction.events.schema import Schema

Rule = Literal[
    "offsets",
    "repeated_token",
    "event_type",
    "role",
    "nugget_type",
    "link",
    "cycle",
    "duplicate_argument",
    "duplicate_id",
    "duplicate_event",
    "no_argument",
]
UNFINISHED: frozenset[Rule] = frozenset({"duplicate_event", "no_argument"})
"""States that every annotation passes through on its way, so only a submission is held to them."""


class Problem(Struct, frozen=True):
    rule: Rule
    message: str
    event: int
    """The index of the event at fault."""
    role: str | None = None
    subject: str = ""
    """The type, role or filler at fault, by which the problem is known again after other edits."""


def validate(
    events: Sequence[Event], schema: Schema, n_tokens: int, document: Document | None = None
) -> list[Problem]:
    """Every rule that `events` break. With `document`, messages quote the text instead of offsets."""
    targets = link_targets(events)
    linked = {target for row in targets for target in row}
    problems = []
    ids: set[str] = set()
    contents = set()
    alike = len({(event.type, event.trigger) for event in events}) < len(events)
    for index, event in enumerate(events):
        faults = list(_event_faults(event, targets[index], schema, n_tokens, document))
        if index in linked and index in reaches(targets, index):
            faults.append(("cycle", "it is a sub-event of itself", None, ""))
        if event.id is not None:
            if event.id in ids:
                faults.append(("duplicate_id", f"another event has the id {event.id!r}", None, ""))
            ids.add(event.id)
        if alike:
            fillers = zip(event.arguments, targets[index], strict=True)
            content = (event.type, event.trigger, frozenset((a.role, a.offsets, t) for a, t in fillers))
            if content in contents:
                faults.append(("duplicate_event", "an earlier event says exactly the same", None, ""))
            contents.add(content)
        for rule, reason, role, subject in faults:
            name = f"Event {index + 1} ({event.type} on {phrase(event.trigger, document)})"
            problems.append(Problem(rule, f"{name}: {reason}", index, role, subject))
    return problems


def added_problems(before: Sequence[Problem], after: Sequence[Problem]) -> list[Problem]:
    """The faults of `after` beyond those that `before` had, leaving out work that is merely unfinished."""
    allowance = Counter((problem.rule, problem.subject) for problem in before)
    added = []
    for problem in after:
        allowance[problem.rule, problem.subject] -= 1
        if allowance[problem.rule, problem.subject] < 0 and problem.rule not in UNFINISHED:
            added.append(problem)
    return added


def offsets_fault(nugget: Nugget, n_tokens: int) -> str | None:
    """Why a nugget does not lie in a text of `n_tokens` tokens, if it does not."""
    if not nugget:
        return "has no offsets"
    for offset in nugget:
        if not 0 <= offset < n_tokens:
            return f"has offset {offset}, outside the text's {n_tokens} tokens"
    return None


_Fault = tuple[Rule, str, str | None, str]


def _event_faults(
    event: Event, targets: Sequence[int | None], schema: Schema, n_tokens: int, document: Document | None
) -> Iterator[_Fault]:
    yield from _nugget_faults(event.trigger, None, n_tokens)
    known = event.type in schema.event_types
    if not known:
        yield "event_type", f"the schema has no event type {event.type}", None, event.type
    if not event.arguments and schema.details.needs_argument:
        yield "no_argument", "an event needs at least one argument", None, ""
    seen = set()
    for argument, target in zip(event.arguments, targets, strict=True):
        role = argument.role
        yield from _nugget_faults(argument.offsets, role, n_tokens)
        if known and not schema.allows(event.type, role, argument.nugget_type):
            yield _filler_fault(event.type, argument, schema)
        if target is None and (argument.linked_type or argument.event_id is not None):
            wanted = f"{argument.linked_type or 'sub-event'} on {phrase(argument.offsets, document)}"
            yield "link", f"{role} links to a {wanted}, and there is no such event", role, ""
        if (role, argument.offsets, target) in seen:
            yield "duplicate_argument", f"{role} holds {phrase(argument.offsets, document)} twice", role, ""
        seen.add((role, argument.offsets, target))


def _nugget_faults(nugget: Nugget, role: str | None, n_tokens: int) -> list[_Fault]:
    if fault := offsets_fault(nugget, n_tokens):
        return [("offsets", f"{role or 'the trigger'} {fault}", role, "")]
    if len(nugget) > 1 and len(set(nugget)) < len(nugget):
        return [("repeated_token", f"{role or 'the trigger'} holds a token twice", role, "")]
    return []


def _filler_fault(event_type: str, argument: Argument, schema: Schema) -> _Fault:
    role, given = argument.role, argument.nugget_type
    roles = schema.event_types[event_type]
    if role not in roles:
        return (
            "role",
            f"{event_type} has no role {role}; its roles are {', '.join(roles) or 'none'}",
            role,
            role,
        )
    if not roles[role]:
        return "nugget_type", f"the schema has no nugget type {given}", role, role
    legal = ", ".join(roles[role])
    return "nugget_type", f"{role} takes the nugget types {legal}, not {given or 'none'}", role, role
