"""A document's state, which follows from its assignments, its cases and its accepted revision."""

from django.db.models import QuerySet

from sciannot.corpus.models import Document
from sciannot.corpus.revisions import listeners
from sciannot.prepared import prepared
from sciannot.workflow.models import Assignment, Case, Purpose, Task
from sciannot.workflow.visibility import UNDER_REVIEW

State = Document.State

_FIELDS = [
    *("state", "split", "quota", "priority", "gold", "inspected"),
    *("accepted", "accepted_at", "annotator", "start", "note"),
]


def refresh(document: Document, *, revised: bool = False, state: State | None = None) -> None:
    """Save the document in the state that it is now in. The caller holds the project's lock.

    `revised` says that it has a new accepted or submitted revision. Only setting aside names a `state`.
    """
    before = document.state
    document.state = state or (State.SET_ASIDE if before == State.SET_ASIDE else derived_state(document))
    document.save(update_fields=_FIELDS)
    if revised or _stage(before) != _stage(document.state):
        for listener in listeners:
            listener(document)


@prepared
def _holding_cases(document_id: int) -> QuerySet[Case, tuple[int]]:
    cases = Case.objects.filter(document=document_id, settled_at=None, kind__in=Case.HOLDS_DOCUMENT)
    return cases.values_list("pk")


@prepared
def _live_work(document_id: int) -> QuerySet[Assignment, tuple[str, str, str, int | None]]:
    work = Assignment.objects.filter(
        document=document_id, purpose__in=[Purpose.OFFICIAL, Purpose.PILOT], state__in=Assignment.LIVE
    )
    return work.values_list("purpose", "task", "state", "seat")


def derived_state(document: Document) -> State:
    if _holding_cases(document.pk):
        return State.ADJUDICATING
    live = _live_work(document.pk)
    if any(purpose == Purpose.PILOT for purpose, *_ in live):
        return State.PILOT
    if document.accepted_id:
        return State.ACCEPTED
    seated = [state for *_, state, seat in live if seat is not None]
    if len(seated) < max(document.quota, 1):
        return State.QUEUED
    if Assignment.State.RETURNED in seated:
        return State.RETURNED
    if Assignment.State.OPEN in seated:
        return State.ANNOTATING
    return State.INSPECTING if any(task == Task.INSPECT for _, task, *_ in live) else State.SUBMITTED


def _stage(state: str) -> tuple[bool, bool]:
    return state == State.ACCEPTED, state in UNDER_REVIEW
