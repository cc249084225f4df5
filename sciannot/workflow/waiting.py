"""How much work waits for a person, or why none does."""

from django.db.models import Q
from msgspec import Struct

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, count_documents
from sciannot.projects.access import membership
from sciannot.projects.models import Project
from sciannot.workflow import qualification
from sciannot.workflow.adjudication import unclaimed_cases
from sciannot.workflow.eligibility import awaiting_inspection, gets_official_work
from sciannot.workflow.models import Assignment, Task
from sciannot.workflow.queue import inspectable, unfinished

State = Assignment.State


class Waiting(Struct):
    """How many documents a person can work on, how many of them were returned and, if none, why."""

    waiting: int
    returned: int = 0
    reason: str = ""


def waiting_for(project: Project, user: User, task: str) -> Waiting:
    if project.archived:
        return Waiting(0, 0, "The project is archived.")
    own = [state for state, _, _ in unfinished(project.pk, user.pk, task)]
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
    if free := inspectable(project, user).count():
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
