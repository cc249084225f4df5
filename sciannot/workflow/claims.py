"""Giving documents to people and taking them back. The caller holds the project's lock."""

from typing import Any

from django.utils import timezone

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.corpus.revisions import store_revision
from sciannot.corpus.splits import give_split
from sciannot.projects.draws import chance
from sciannot.projects.models import Project
from sciannot.workflow.comparisons import submitted_events
from sciannot.workflow.drafts import Draft, draft_of, pack_draft, read_draft, with_parked
from sciannot.workflow.eligibility import official_annotators
from sciannot.workflow.ledger import book
from sciannot.workflow.models import Assignment, Task
from sciannot.workflow.states import refresh
from sciannot.workflow.suggestions import may_assist

State = Assignment.State


def new_assignment(document: Document, user: User, task: Task, draft: Draft, **fields: Any) -> Assignment:
    project = document.project
    assignment = Assignment(
        project=project,
        document=document,
        user=user,
        task=task,
        schema=project.schema,
        packed=pack_draft(draft),
        **fields,
    )
    if document.start and may_assist(assignment):
        assignment.suggestion_id = document.start.suggestion_id
    assignment.save()
    return assignment


def hand_out(document: Document, user: User, *, direct: bool = False) -> Assignment:
    """Give a free seat on a queued document. Someone whose claim on it expired gets their own draft back."""
    project = document.project
    if document.quota:
        taken = set(document.assignments.filter(seat__isnull=False).values_list("seat", flat=True))
        earlier = document.assignments.filter(user=user, task=Task.ANNOTATE, state=State.EXPIRED).first()
    else:
        taken, earlier = set(), None
        document.quota = 2 if not document.start_id and _is_doubled(project) else 1
        give_split(document)
    seat = min(set(range(document.quota)) - taken)
    if earlier:
        earlier.project = project
        assignment = resume(earlier, seat=seat, direct=direct)
    else:
        start = document.start if document.quota == 1 else None
        draft = draft_of(start.events_under(project.schema), project.schema.schema) if start else Draft()
        assignment = new_assignment(
            document, user, Task.ANNOTATE, draft, seat=seat, direct=direct, baseline=start
        )
    refresh(document)
    return assignment


def _is_doubled(project: Project) -> bool:
    return (
        project.double_share > 0
        and official_annotators(project).count() > 1
        and chance(project, "double", project.double_share)
    )


def start_inspection(subject: Assignment, user: User) -> Assignment:
    project, submission = subject.project, subject.submission
    assert submission is not None
    if earlier := subject.inspections.filter(user=user, state=State.EXPIRED, baseline=submission).first():
        earlier.project, earlier.document = project, subject.document
        inspection = resume(earlier)
    else:
        draft = draft_of(submission.events_under(project.schema), project.schema.schema)
        inspection = new_assignment(
            subject.document, user, Task.INSPECT, draft, subject=subject, baseline=submission
        )
    refresh(subject.document)
    return inspection


def resume(assignment: Assignment, **fields: Any) -> Assignment:
    """Make it editable again."""
    state = State.RETURNED if assignment.returns else State.OPEN
    return update(assignment, state=state, touched_at=timezone.now(), **fields)


def update(assignment: Assignment, **fields: Any) -> Assignment:
    for name, value in fields.items():
        setattr(assignment, name, value)
    assignment.save(update_fields=fields)
    return assignment


def end_claim(assignment: Assignment, state: State = State.TAKEN_BACK) -> None:
    """End unfinished work, keeping its draft. The caller refreshes `assignment.document`.

    On a document with one annotator, the next one goes on from here.
    """
    document = assignment.document
    if assignment.seat is not None:
        draft = read_draft(assignment)
        events = with_parked(draft) if assignment.version else ()
        start = None
        if assignment.state == State.RETURNED and events == submitted_events(assignment):
            start = assignment.reviews.latest("id").after
        elif events:
            start = store_revision(
                document, Revision.Kind.DRAFT, assignment.user, events, assignment.suggestion, draft.completed
            )
        if start and document.quota == 1:
            document.start = start
            # Their drafts are older than this one, so they are no longer to be revived.
            document.assignments.filter(task=Task.ANNOTATE, state=State.EXPIRED).update(
                state=State.TAKEN_BACK
            )
    book(assignment, finished=False)
    update(assignment, state=state, seat=None)
