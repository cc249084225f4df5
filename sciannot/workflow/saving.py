"""Saving a draft: one conditional UPDATE, which never waits for the project's lock."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import Event, explicit_links, validate
from extraction.events.validation import added_problems, offsets_fault
from sciannot.accounts.models import User
from sciannot.errors import Stale
from sciannot.projects.changes import refuse_if_archived
from sciannot.workflow.access import acting_on, require_owner
from sciannot.workflow.drafts import Draft, pack_draft, read_draft
from sciannot.workflow.expiry import revive
from sciannot.workflow.models import Assignment

_CLOSED: dict[str, str] = {
    Assignment.State.SUBMITTED: "This work has been submitted. Withdraw it to change it.",
    Assignment.State.DONE: "This work is finished and can no longer be changed.",
    Assignment.State.SKIPPED: "You skipped this document.",
    Assignment.State.EXPIRED: "Your claim expired and someone else has the document. Your draft is kept.",
    Assignment.State.TAKEN_BACK: "This document was taken back or settled by a director. Your draft is kept.",
}


def save_draft(
    assignment: Assignment,
    user: User,
    version: int,
    draft: Draft,
    save_id: str = "",
    active_seconds: float = 0,
) -> int:
    """Replace the draft if it is still at `version`, and return the next version.

    A save that is sent again with its `save_id`, because the answer was lost, gets the same answer.
    """
    require_owner(assignment, user)
    refuse_if_archived(assignment.project)
    if save_id and (assignment.save_id, assignment.version) == (save_id, version + 1):
        return assignment.version
    if assignment.state == Assignment.State.EXPIRED and assignment.version == version:
        with acting_on(assignment, user) as fresh:
            revive(fresh)
        assignment.state = fresh.state
    require_editable(assignment, version)
    _refuse_new_faults(assignment, draft)
    if any(e.id is None or any(a.linked_type and not a.event_id for a in e.arguments) for e in draft.events):
        draft = replace(draft, events=explicit_links(draft.events))
    now, packed = timezone.now(), pack_draft(draft)
    unchanged = Assignment.objects.filter(pk=assignment.pk, version=version, state__in=Assignment.EDITABLE)
    if not unchanged.update(
        version=version + 1,
        packed=packed,
        schema_id=assignment.project.schema_id,
        save_id=save_id,
        touched_at=now,
        active_seconds=F("active_seconds") + credible_seconds(assignment, active_seconds, now),
    ):
        raise Stale("The draft has changed elsewhere. Nothing was overwritten.")
    assignment.version, assignment.packed = version + 1, packed
    return assignment.version


def require_editable(assignment: Assignment, version: int) -> None:
    if assignment.state not in Assignment.EDITABLE:
        raise Stale(_CLOSED[assignment.state])
    if assignment.version != version:
        raise Stale(f"The draft is at version {assignment.version}, not {version}. Nothing was overwritten.")


def credible_seconds(assignment: Assignment, claimed: float, now: datetime) -> float:
    """Active time is paid for, so no more is believed than has passed since the last save."""
    return max(0, min(claimed, (now - assignment.touched_at).total_seconds()))


def _refuse_new_faults(assignment: Assignment, draft: Draft) -> None:
    schema, size = assignment.project.schema.schema, assignment.document.n_tokens
    pinned = [comment.offsets for comment in draft.comments if comment.offsets]
    for nugget in [*pinned, *(parked.argument.offsets for parked in draft.parked)]:
        if fault := offsets_fault(nugget, size):
            raise InputError(f"A comment or a parked argument {fault}.")
    if not added_problems([], validate(draft.events, schema, size)):
        return
    known = [problem for events in _inherited(assignment) for problem in validate(events, schema, size)]
    if added := added_problems(known, validate(draft.events, schema, size, assignment.document.content)):
        raise InputError(added[0].message)


def _inherited(assignment: Assignment) -> Iterator[tuple[Event, ...]]:
    """Annotations whose faults are not this person's, and which undo may bring back."""
    yield read_draft(assignment).events
    versions = assignment.case.versions.all() if assignment.case else []
    for revision in filter(None, [assignment.baseline, assignment.submission, *versions]):
        yield revision.events_under(assignment.project.schema)
