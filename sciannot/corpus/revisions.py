"""Storing revisions."""

from collections.abc import Callable, Collection, Sequence

from extraction.events import Event, explicit_links
from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision, Suggestion, pack_events
from sciannot.schemas.models import SchemaVersion

listeners: list[Callable[[Document], None]] = []
"""Called inside the transaction, after a document became or ceased to be accepted, or got another revision."""


def store_revision(
    document: Document,
    kind: Revision.Kind,
    author: User | None,
    events: Sequence[Event],
    suggestion: Suggestion | None = None,
    completed: Collection[str] = (),
) -> Revision:
    """`events` are in the names of the project's present schema."""
    version = document.project.schema
    origins = {event.id: "completed" for event in events if event.id in completed}
    return Revision.objects.create(
        document=document,
        kind=kind,
        author=author,
        schema=version,
        packed=pack_events(events),
        suggestion=suggestion,
        origins=origins | (_origins(events, suggested_events(suggestion, version)) if suggestion else {}),
    )


def suggested_events(suggestion: Suggestion, version: SchemaVersion) -> tuple[Event, ...]:
    """A suggestion's events with the ids that they keep when accepted, less those of types that have gone."""
    events = explicit_links(suggestion.events_under(version), "s")
    return tuple(event for event in events if event.type in version.schema.event_types)


def _origins(events: Sequence[Event], suggested: Sequence[Event]) -> dict[str, str]:
    offered = {event.id: _content(event) for event in suggested}
    return {
        event.id: "accepted" if offered[event.id] == _content(event) else "edited"
        for event in events
        if event.id and event.id in offered
    }


def _content(event: Event) -> object:
    return event.type, event.trigger, {(a.role, a.offsets, a.nugget_type) for a in event.arguments}
