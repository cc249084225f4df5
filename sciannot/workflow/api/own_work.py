"""A person's own assignments."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Subquery
from msgspec import Struct

from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.paging import Page, Paging, one_page
from sciannot.projects.access import in_project, roles_of
from sciannot.projects.models import Project
from sciannot.workflow.access import ROLE_FOR
from sciannot.workflow.models import Case, Purpose, Review
from sciannot.workflow.qualification import PRACTICE


class OwnAssignment(Struct):
    """`differences` is from the latest review; `news` says that it has feedback or an answer to read."""

    id: int
    task: str
    purpose: str
    state: str
    doc_id: str
    title: str
    touched_at: datetime
    differences: int | None
    news: str


@endpoint("GET", in_project())
def list_own(project: Project, user: User, query: Paging) -> Page[OwnAssignment]:
    """The caller's assignments, newest first."""
    tasks = [task for task, role in ROLE_FOR.items() if role in roles_of(project, user)]
    count, rows = one_page(project.assignments.filter(user=user, task__in=tasks).order_by("-id"), query.page)
    latest = Review.objects.filter(assignment=OuterRef("pk")).order_by("-id")
    answered = Case.objects.filter(
        assignment=OuterRef("pk"), kind=Case.Kind.QUESTION, settled_at__isnull=False
    )
    found = rows.annotate(
        counted=Subquery(latest.values("counted")[:1]),
        feedback=Subquery(latest.values("reason")[:1]),
        answered=Exists(answered),
    ).values_list(
        "pk",
        "task",
        "purpose",
        "state",
        "document__doc_id",
        "document__title",
        "touched_at",
        "counted",
        "feedback",
        "answered",
    )
    results = []
    for pk, task, purpose, state, doc_id, title, touched_at, counted, feedback, has_answer in found:
        if purpose == Purpose.CHECK:
            purpose, counted = Purpose.OFFICIAL, None
        news = "feedback" if feedback and purpose in PRACTICE else "answer" if has_answer else ""
        results.append(OwnAssignment(pk, task, purpose, state, doc_id, title, touched_at, counted, news))
    return Page(count, query.page, results)
