"""Who may be given which work, and what nobody may."""

from collections import defaultdict

from django.db.models import Exists, OuterRef, QuerySet

from sciannot.accounts.models import User
from sciannot.corpus.models import Document, Revision
from sciannot.projects.access import membership
from sciannot.projects.models import Member, Project
from sciannot.workflow.models import Assignment, Task

State = Assignment.State


def official_standings(project: Project) -> list[str]:
    """The standings of the annotators who get official work."""
    return [
        Member.Standing.QUALIFIED,
        *([] if project.qualification_required else [Member.Standing.CANDIDATE]),
    ]


def active_members(project: Project) -> QuerySet[Member]:
    """Less those whose account is disabled, for whom no work may wait."""
    return project.members.filter(user__is_active=True)


def official_annotators(project: Project) -> QuerySet[Member]:
    return active_members(project).filter(annotator=True, standing__in=official_standings(project))


def gets_official_work(project: Project, user: User) -> bool:
    member = membership(project, user) if user.is_active else None
    return member is not None and member.annotator and member.standing in official_standings(project)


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
    inspectors = active_members(project).filter(inspector=True).values_list("user", flat=True)
    waiting = awaiting_inspection(project).filter(*map(labelled_by, inspectors))
    annotators = set(official_annotators(project).values_list("user", flat=True))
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
