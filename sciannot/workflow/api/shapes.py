"""What the editor and scripts send and get for an assignment."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from extraction.events import Conflict, Event, Nugget
from extraction.formats.scievents import ArgumentRecord, EventRecords, argument_record
from sciannot.fields import Id, Line, Text
from sciannot.workflow.drafts import Comment, Dispute, Draft, Parked

Record = dict[str, Any]
Events = Annotated[list[Record], Meta(description="Events in SciEvents JSON, each with an `id`.")]
Seconds = Annotated[float, Meta(ge=0)]


class ParkedRecord(Struct):
    event: Line
    argument: ArgumentRecord


class DraftRecord(Struct, kw_only=True):
    """Of each event, only `event_type`, `trigger.offsets` and its arguments' roles, types and offsets count."""

    events: EventRecords
    parked: list[ParkedRecord] = []
    rejected: tuple[Line, ...] = ()
    completed: tuple[Line, ...] = ()
    comments: tuple[Comment, ...] = ()
    minor: tuple[str, ...] = ()
    disputes: tuple[Dispute, ...] = ()

    def draft(self) -> Draft:
        events = tuple([_certain(record.event()) for record in self.events])
        parked = tuple(Parked(p.event, replace(p.argument.argument(), confidence=None)) for p in self.parked)
        return Draft(events, parked, self.rejected, self.completed, self.comments, self.minor, self.disputes)


def _certain(event: Event) -> Event:
    """A person's event has no model's confidence, even if it was copied from a suggestion."""
    if event.confidence is None and all(argument.confidence is None for argument in event.arguments):
        return event
    return replace(
        event, confidence=None, arguments=tuple(replace(a, confidence=None) for a in event.arguments)
    )


class Save(DraftRecord, kw_only=True):
    version: Id
    save_id: Annotated[str, Meta(max_length=100)] = ""
    active_seconds: Seconds = 0
    schema_version: Id | None = None


class ConflictView(Struct):
    """`event_before` and `event_after` are ids in the earlier and the later annotation."""

    key: str
    kind: str
    message: str
    minor: bool
    event_before: str | None
    event_after: str | None
    argument_before: Record | None
    argument_after: Record | None


def conflict_views(
    conflicts: Sequence[Conflict], tokens: Sequence[str], minor: Sequence[str] = ()
) -> list[ConflictView]:
    return [
        ConflictView(
            conflict.key,
            conflict.kind,
            conflict.message,
            conflict.key in minor,
            conflict.event_before.id if conflict.event_before else None,
            conflict.event_after.id if conflict.event_after else None,
            argument_record(conflict.argument_before, tokens) if conflict.argument_before else None,
            argument_record(conflict.argument_after, tokens) if conflict.argument_after else None,
        )
        for conflict in conflicts
    ]


class Abstract(Struct):
    """`tokens` are as exported, `words` as written, and `gaps` is the text before each."""

    doc_id: str
    title: str
    venue: str
    year: int | None
    abstract: str
    tokens: Sequence[str]
    words: list[str]
    gaps: list[str]
    sentence_starts: list[int]


class ReviewView(Struct):
    """The annotator's submission, `before`, beside the corrected or gold `events`."""

    kind: str
    by: str
    outcome: str
    reason: str
    before: Events
    events: Events
    conflicts: list[ConflictView]
    comments: Sequence[Comment]


class Option(Struct):
    label: str
    event: Record | None


class ChoiceView(Struct):
    id: str
    options: list[Option]


class Question(Struct):
    id: int
    text: Text
    offsets: Nugget
    answer: str | None


class AssignmentView(Struct, kw_only=True):
    """`actions` says what the caller may do now. docs/api.md explains the other keys."""

    id: int
    task: str
    state: str
    version: int
    schema_version: int
    actions: list[str]
    notice: str
    author: str | None = None
    document: Abstract
    events: Events
    parked: list[Record]
    rejected: Sequence[str]
    completed: Sequence[str]
    comments: Sequence[Comment]
    minor: Sequence[str]
    disputes: Sequence[Dispute]
    questions: list[Question]
    suggestions: Events = []
    completions: bool = False
    review: ReviewView | None = None
    baseline: Events | None = None
    changes: list[ConflictView] | None = None
    return_threshold: int
    choices: list[ChoiceView] | None = None
    raised: list[Record] = []
