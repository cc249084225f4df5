"""Idle claims go back to the queue, and their holders may come back. The caller holds the project's lock."""

from datetime import timedelta

from django.utils import timezone

from sciannot.corpus.models import Document
from sciannot.projects.changes import audit
from sciannot.projects.models import Project
from sciannot.workflow.access import locked
from sciannot.workflow.claims import end_claim, hand_out, start_inspection
from sciannot.workflow.eligibility import awaiting_inspection, gets_official_work
from sciannot.workflow.models import Assignment, Purpose, Task
from sciannot.workflow.states import refresh

State = Assignment.State


def expire_idle(project: Project) -> int:
    """Put back what was taken from the shared queue and then left alone. Returns how many."""
    if not project.claim_hours:
        return 0
    idle = locked(
        project,
        state__in=Assignment.EDITABLE,
        task__in=[Task.ANNOTATE, Task.INSPECT],
        purpose=Purpose.OFFICIAL,
        direct=False,
        touched_at__lt=timezone.now() - timedelta(hours=project.claim_hours),
    )
    for assignment in idle:
        assignment.document = project.documents.get(pk=assignment.document_id)
        end_claim(assignment, State.EXPIRED)
        refresh(assignment.document)
        audit(project, None, "expired an idle claim", assignment.user.username, assignment.document_id)
    return len(idle)


def can_revive(assignment: Assignment) -> bool:
    """Whether the claim has expired and nobody else has taken the work."""
    if assignment.state != State.EXPIRED:
        return False
    if assignment.task == Task.INSPECT:
        waiting = awaiting_inspection(assignment.project)
        return waiting.filter(inspections=assignment, submission=assignment.baseline_id).exists()
    queued = assignment.document.state == Document.State.QUEUED
    return queued and gets_official_work(assignment.project, assignment.user)


def revive(assignment: Assignment) -> None:
    """Let someone who comes back to an expired claim go on, if the work is still free."""
    if can_revive(assignment):
        if assignment.subject_id:
            start_inspection(locked(assignment.project, pk=assignment.subject_id)[0], assignment.user)
        else:
            hand_out(assignment.document, assignment.user)
        assignment.refresh_from_db(fields=["state", "seat", "touched_at"])
