"""Giving documents to people and taking them back. The caller holds the project's lock."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.corpus.revisions import store_revision
from sciannot.corpus.splits import give_split
from sciannot.projects.access import membership
from sciannot.projects.changes import audit
from sciannot.projects.draws import chance
from sciannot.projects.models import Member, Project
from sciannot.workflow.access import locked
from sciannot.workflow.comparisons import submitted_events
from sciannot.workflow.drafts import Draft, draft_of, pack_draft, read_draft, with_parked
from sciannot.workflow.ledger import book
from sciannot.workflow.models import Assignment, Purpose, Task
from sciannot.workflow.states import refresh
from sciannot.workflow.suggestions import may_assist

State = Assignment.State


def official_standings(project: Project) -> list[str]:
    """The standings of the annotators who get official work."""
    return [
        Member.Standing.QUALIFIED,
        *([] if project.qualification_required else [Member.Standing.CANDIDATE]),
    ]


def gets_official_work(project: Project, user: User) -> bool:
    member = membership(project, user)
    return member is not None and member.annotator and member.standing in official_standings(project)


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
        assignment = _resumed(earlier, seat=seat, direct=direct)
    else:
        start = document.start if document.quota == 1 else None
        draft = draft_of(start.events_under(project.schema), project.schema.schema) if start else Draft()
        assignment = new_assignment(
            document, user, Task.ANNOTATE, draft, seat=seat, direct=direct, baseline=start
        )
    refresh(document)
    return assignment


def _is_doubled(project: Project) -> bool:
    annotators = project.members.filter(annotator=True, standing__in=official_standings(project))
    return (
        project.double_share > 0
        and annotators.count() > 1
        and chance(project, "double", project.double_share)
    )


def awaiting_inspection(project: Project) -> QuerySet[Assignment]:
    """The submissions that wait for an inspector."""
    taken = Assignment.objects.filter(subject=OuterRef("pk"), state=State.OPEN)
    return project.assignments.filter(~Exists(taken), state=State.SUBMITTED, task=Task.ANNOTATE, sampled=True)


def labelled_by(user_id: int) -> Exists:
    """Selects assignments on documents that this person has labelled: drafts pass from hand to hand."""
    kinds = [Revision.Kind.DRAFT, Revision.Kind.SUBMISSION]
    return Exists(Revision.objects.filter(document=OuterRef("document"), author=user_id, kind__in=kinds))


def stranded(project: Project) -> list[int]:
    """Ids of the submissions that nobody in the team may inspect, or label a second time."""
    members = list(project.members.all())
    waiting = awaiting_inspection(project).filter(*(labelled_by(m.user_id) for m in members if m.inspector))
    annotators = {m.user_id for m in members if m.annotator and m.standing in official_standings(project)}
    on_queued = project.assignments.filter(
        state__in=[State.SUBMITTED, State.SKIPPED], task=Task.ANNOTATE, document__state=Document.State.QUEUED
    )
    rows = list(on_queued.values_list("pk", "document", "user", "state"))
    spent: dict[int, set[int]] = defaultdict(set)
    for _, document, user, _ in rows:
        spent[document].add(user)
    halves = [
        pk for pk, document, _, state in rows if state == State.SUBMITTED and annotators <= spent[document]
    ]
    return [*waiting.values_list("pk", flat=True), *halves]


def start_inspection(subject: Assignment, user: User) -> Assignment:
    project, submission = subject.project, subject.submission
    assert submission is not None
    if earlier := subject.inspections.filter(user=user, state=State.EXPIRED, baseline=submission).first():
        earlier.project, earlier.document = project, subject.document
        inspection = _resumed(earlier)
    else:
        draft = draft_of(submission.events_under(project.schema), project.schema.schema)
        inspection = new_assignment(
            subject.document, user, Task.INSPECT, draft, subject=subject, baseline=submission
        )
    refresh(subject.document)
    return inspection


def _resumed(assignment: Assignment, **fields: Any) -> Assignment:
    state = State.RETURNED if assignment.returns else State.OPEN
    return update(assignment, state=state, touched_at=timezone.now(), **fields)


def update(assignment: Assignment, **fields: Any) -> Assignment:
    for name, value in fields.items():
        setattr(assignment, name, value)
    assignment.save(update_fields=fields)
    return assignment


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
