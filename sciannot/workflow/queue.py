"""What each person works on next, and why there is nothing."""

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet
from msgspec import Struct

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, count_documents
from sciannot.prepared import prepared
from sciannot.projects.access import membership, require
from sciannot.projects.changes import changing
from sciannot.projects.draws import chance
from sciannot.projects.models import Project
from sciannot.workflow import qualification
from sciannot.workflow.access import ROLE_FOR, locked
from sciannot.workflow.adjudication import start_adjudication, unclaimed_cases
from sciannot.workflow.claims import (
    awaiting_inspection,
    expire_idle,
    gets_official_work,
    hand_out,
    labelled_by,
    new_assignment,
    start_inspection,
)
from sciannot.workflow.drafts import Draft
from sciannot.workflow.models import Assignment, Purpose, Task

State = Assignment.State


def next_assignment(project: Project, user: User, task: str) -> Assignment | None:
    """Returned work, else the user's open assignment, else a new one. Asking twice claims one document."""
    require(project, user, ROLE_FOR[task])
    with changing(project, user):
        claim = _CLAIMS[task]
        found = current_assignment(project, user, task) or claim(project, user)
        return found or (claim(project, user) if expire_idle(project) else None)


def current_assignment(project: Project, user: User, task: str) -> Assignment | None:
    rows = _unfinished(project.pk, user.pk, task)
    ranked = [(state != State.RETURNED, version == 0, pk) for state, version, pk in rows]
    if not ranked:
        return None
    assignment = project.assignments.select_related("document").get(pk=min(ranked)[-1])
    assignment.document.project = project
    return assignment


@prepared
def _unfinished(project_id: int, user_id: int, task: str) -> QuerySet[Assignment, tuple[str, int, int]]:
    theirs = Assignment.objects.filter(project=project_id, task=task, user=user_id)
    return theirs.filter(state__in=Assignment.EDITABLE).values_list("state", "version", "pk")


def pool(project: Project, user: User) -> QuerySet[Document]:
    """The queued documents that this person may be given, in the order of the queue."""
    return _pool(project.documents.all(), user.pk)


def _pool(documents: QuerySet[Document], user_id: int) -> QuerySet[Document]:
    theirs = Assignment.objects.filter(Q(seat__isnull=False) | Q(state=State.SKIPPED), user=user_id)
    queued = documents.filter(state=Document.State.QUEUED)
    return queued.filter(~Exists(theirs.filter(document=OuterRef("pk")))).order_by("-priority", "id")


@prepared
def _head_of_pool(project_id: int, user_id: int) -> QuerySet[Document]:
    return _pool(Document.objects.filter(project=project_id), user_id)[:1]


def _claim_annotation(project: Project, user: User) -> Assignment | None:
    if not gets_official_work(project, user):
        return qualification.next_practice(project, user)
    if not (project.shared_queue and (head := _head_of_pool(project.pk, user.pk))):
        return None
    if chance(project, f"check {user.pk}", project.check_rate) and (
        gold := qualification.unseen_gold(project, user).first()
    ):
        return new_assignment(gold, user, Task.ANNOTATE, Draft(), purpose=Purpose.CHECK)
    head[0].project = project
    return hand_out(head[0], user)


def _inspectable(project: Project, user: User) -> QuerySet[Assignment]:
    return awaiting_inspection(project).filter(~labelled_by(user.pk))


def _claim_inspection(project: Project, user: User) -> Assignment | None:
    """Work by the author whom this inspector has gone longest without inspecting, so that pairs rotate."""
    waiting = _inspectable(project, user)
    authors = waiting.values("user").annotate(since=Min("touched_at")).order_by("since")
    done = project.assignments.filter(user=user, task=Task.INSPECT).order_by("-id")
    recent = list(done.values_list("subject__user", flat=True)[:100])
    author = max(
        (row["user"] for row in authors),
        key=lambda author: recent.index(author) if author in recent else len(recent),
        default=None,
    )
    if author is None:
        return None
    theirs = waiting.filter(user=author).order_by("-returns", F("risk").desc(nulls_last=True), "touched_at")
    return start_inspection(locked(project, pk=theirs.values_list("pk", flat=True)[0])[0], user)


def _claim_adjudication(project: Project, user: User) -> Assignment | None:
    case = unclaimed_cases(project, user).order_by("id").first()
    return start_adjudication(project, user, case.pk) if case else None


_CLAIMS = {"annotate": _claim_annotation, "inspect": _claim_inspection, "adjudicate": _claim_adjudication}


class Waiting(Struct):
    """How many documents a person can work on, how many of them were returned and, if none, why."""

    waiting: int
    returned: int = 0
    reason: str = ""


def waiting_for(project: Project, user: User, task: str) -> Waiting:
    if project.archived:
        return Waiting(0, 0, "The project is archived.")
    own = [state for state, _, _ in _unfinished(project.pk, user.pk, task)]
    free, reason = _FREE[task](project, user)
    return Waiting(len(own) + free, own.count(State.RETURNED), "" if own or free else reason)


def _free_annotations(project: Project, user: User) -> tuple[int, str]:
    if not gets_official_work(project, user):
        member = membership(project, user)
        return qualification.practice_left(project, member) if member else (0, "You are no annotator here.")
    if not project.shared_queue:
        return 0, "Directors assign each document in this project, and none is assigned to you now."
    queued = count_documents(project, Document.State.QUEUED)
    theirs = project.assignments.filter(
        Q(seat__isnull=False) | Q(state=State.SKIPPED),
        state__in=[*Assignment.LIVE, State.SKIPPED],
        task=Task.ANNOTATE,
        user=user,
        document__state=Document.State.QUEUED,
    )
    if free := queued and queued - theirs.values("document").distinct().count():
        return free, ""
    if queued:
        return 0, f"{_documents(queued)} left, for someone else: you have labelled or skipped them already."
    held = project.assignments.filter(
        state__in=Assignment.EDITABLE, task=Task.ANNOTATE, seat__isnull=False
    ).count()
    if held:
        expiry = (
            f" A claim left idle for {project.claim_hours} hours comes back." if project.claim_hours else ""
        )
        return 0, f"{_documents(held)} still with other annotators.{expiry}"
    if not count_documents(project, *Document.COUNTED):
        return 0, "The project has no documents yet. A director must import some."
    if project.assignments.filter(state=State.SUBMITTED, task=Task.ANNOTATE, user=user).exists():
        return 0, "Every document has been labelled. Some of yours await review and may come back to you."
    return 0, "Every document has been labelled."


def _free_inspections(project: Project, user: User) -> tuple[int, str]:
    if free := _inspectable(project, user).count():
        return free, ""
    if own := awaiting_inspection(project).count():
        return 0, f"{_documents(own)} waiting, but nobody inspects their own work."
    if held := project.assignments.filter(state=State.OPEN, task=Task.INSPECT).count():
        return 0, f"{_documents(held)} with other inspectors, and nothing else has been submitted."
    return 0, "No submission is waiting for inspection."


def _free_adjudications(project: Project, user: User) -> tuple[int, str]:
    return unclaimed_cases(project, user).count(), "No conflict is waiting for a director."


_FREE = {"annotate": _free_annotations, "inspect": _free_inspections, "adjudicate": _free_adjudications}


def _documents(count: int) -> str:
    return "1 document is" if count == 1 else f"{count:,} documents are"
