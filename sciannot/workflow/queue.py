"""What each person works on next."""

from django.db.models import Exists, F, Min, OuterRef, Q, QuerySet

from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.prepared import prepared
from sciannot.projects.access import require
from sciannot.projects.changes import changing
from sciannot.projects.draws import chance
from sciannot.projects.models import Project
from sciannot.workflow import qualification
from sciannot.workflow.access import ROLE_FOR, locked
from sciannot.workflow.adjudication import start_adjudication, unclaimed_cases
from sciannot.workflow.claims import hand_out, new_assignment, start_inspection
from sciannot.workflow.drafts import Draft
from sciannot.workflow.eligibility import awaiting_inspection, gets_official_work, labelled_by
from sciannot.workflow.expiry import expire_idle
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
    rows = unfinished(project.pk, user.pk, task)
    ranked = [(state != State.RETURNED, version == 0, pk) for state, version, pk in rows]
    if not ranked:
        return None
    assignment = project.assignments.select_related("document").get(pk=min(ranked)[-1])
    assignment.document.project = project
    return assignment


@prepared
def unfinished(project_id: int, user_id: int, task: str) -> QuerySet[Assignment, tuple[str, int, int]]:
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


def inspectable(project: Project, user: User) -> QuerySet[Assignment]:
    return awaiting_inspection(project).filter(~labelled_by(user.pk))


def _claim_inspection(project: Project, user: User) -> Assignment | None:
    """Work by the author whom this inspector has gone longest without inspecting, so that pairs rotate."""
    waiting = inspectable(project, user)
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
