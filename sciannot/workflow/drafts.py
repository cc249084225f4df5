"""An assignment's draft: what it holds, and what is wrong with it."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from extraction.events import (
    Argument,
    Document,
    Event,
    Nugget,
    Problem,
    Schema,
    explicit_links,
    phrase,
    validate,
)
from sciannot.fields import Text
from sciannot.schemas.models import SchemaVersion
from sciannot.schemas.versions import renames_since
from sciannot.workflow.models import Assignment


class Parked(Struct, frozen=True):
    """An argument that has no legal role in the event with this id."""

    event: str
    argument: Argument


class Comment(Struct, frozen=True):
    """Pinned to an event by id, to one of its roles, or to words."""

    text: Text
    event: Text | None = None
    role: Text | None = None
    offsets: Nugget = ()


class Dispute(Struct, frozen=True):
    """An annotator's objection to the correction with this key."""

    key: str
    text: Text


class Draft(Struct, frozen=True, omit_defaults=True):
    events: tuple[Event, ...] = ()
    parked: tuple[Parked, ...] = ()
    # Ids of suggestions, or of an adjudication's choices, that were turned down.
    rejected: tuple[str, ...] = ()
    # Ids of the events that took their type or an argument from a model's completions.
    completed: tuple[str, ...] = ()
    comments: tuple[Comment, ...] = ()
    # Keys of the conflicts that an inspector corrects without counting.
    minor: tuple[str, ...] = ()
    disputes: tuple[Dispute, ...] = ()


pack_draft = msgspec.json.Encoder().encode
unpack_draft = msgspec.json.Decoder(Draft).decode


def draft_of(events: Sequence[Event], schema: Schema) -> Draft:
    """A new draft that begins as these events."""
    return _park_illegal(Draft(explicit_links(events)), schema)


def read_draft(assignment: Assignment) -> Draft:
    return upgraded_draft(unpack_draft(assignment.packed), assignment.schema_id, assignment.project.schema)


def upgraded_draft(draft: Draft, written_under: int, current: SchemaVersion) -> Draft:
    """The draft in the present names, with the arguments that have become illegal parked in view."""
    if written_under == current.pk:
        return draft
    for renames in renames_since(written_under, current):
        types = {event.id: event.type for event in draft.events}
        parked = [Parked(p.event, renames.argument(types.get(p.event, ""), p.argument)) for p in draft.parked]
        comments = tuple(
            replace(c, role=c.role and renames.role(types.get(c.event, ""), c.role)) for c in draft.comments
        )
        draft = replace(draft, events=renames.events(draft.events), parked=tuple(parked), comments=comments)
    return _park_illegal(draft, current.schema)


def _park_illegal(draft: Draft, schema: Schema) -> Draft:
    events, parked = [], list(draft.parked)
    for event in draft.events:
        legal = tuple(a for a in event.arguments if schema.allows(event.type, a.role, a.nugget_type))
        parked += [Parked(event.id or "", argument) for argument in event.arguments if argument not in legal]
        events.append(replace(event, arguments=legal))
    return replace(draft, events=tuple(events), parked=tuple(parked))


def with_parked(draft: Draft) -> tuple[Event, ...]:
    """The events with their parked arguments put back, for a revision. `draft_of` parks them again."""
    return tuple(
        replace(
            event, arguments=(*event.arguments, *(p.argument for p in draft.parked if p.event == event.id))
        )
        for event in draft.events
    )


def draft_problems(draft: Draft, schema: Schema, document: Document) -> list[Problem]:
    """All that stands in the way of submitting."""
    problems = validate(draft.events, schema, len(document.tokens), document)
    places = {event.id: index for index, event in enumerate(draft.events)}
    for parked in draft.parked:
        if (index := places.get(parked.event)) is not None:
            event = draft.events[index]
            message = (
                f"Event {index + 1} ({event.type} on {phrase(event.trigger, document)}): "
                f"{phrase(parked.argument.offsets, document)} has no role; give it one or remove it"
            )
            problems.append(Problem("role", message, index))
    return problems
