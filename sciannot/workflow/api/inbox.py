"""The directors' inbox."""

from datetime import datetime

from django.db.models import OuterRef, Subquery
from msgspec import Struct

from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.fields import Line, Text
from sciannot.paging import Page, PageNumber, one_page
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow import adjudication, cases
from sciannot.workflow.api.presentation import describe
from sciannot.workflow.api.shapes import AssignmentView
from sciannot.workflow.models import Assignment


class CaseFilter(Struct):
    kind: Line = ""
    settled: bool = False
    page: PageNumber = 1


class CaseRow(Struct):
    """`holder` is the director who is adjudicating it now."""

    id: int
    kind: str
    document: int
    doc_id: str
    title: str
    raised_by: str | None
    text: str
    words: str
    disputes: list[dict[str, str]]
    created_at: datetime
    holder: str | None
    answer: str
    settled_by: str | None
    settled_at: datetime | None


@endpoint("GET", in_project(DIRECTOR))
def list_cases(project: Project, query: CaseFilter) -> Page[CaseRow]:
    """Open cases, oldest first; or settled ones, newest first."""
    found = project.cases.filter(
        settled_at__isnull=not query.settled, **({"kind": query.kind} if query.kind else {})
    )
    count, page = one_page(found.order_by("-settled_at" if query.settled else "id"), query.page)
    holders = Assignment.objects.filter(case=OuterRef("pk"), state=Assignment.State.OPEN)
    rows = page.annotate(holder=Subquery(holders.values("user__username")[:1])).values_list(
        *(
            "pk",
            "kind",
            "document",
            "document__doc_id",
            "document__title",
            "raised_by__username",
            "text",
            "words",
        ),
        *("disputes", "created_at", "holder", "answer", "settled_by__username", "settled_at"),
    )
    return Page(count, query.page, [CaseRow(*row) for row in rows])


@endpoint("POST", in_project(DIRECTOR))
def adjudicate(project: Project, user: User, case_id: int) -> AssignmentView:
    """An assignment whose draft holds what the versions agree on, and whose `choices` are the rest."""
    return describe(adjudication.start_adjudication(project, user, case_id), user)


class Answer(Struct):
    """A skip needs a `decision`."""

    text: Text = ""
    decision: cases.SkipDecision | None = None


@endpoint("POST", in_project(DIRECTOR))
def answer(project: Project, user: User, case_id: int, body: Answer) -> None:
    """Answer a question, decide on a skip, or dismiss a second return or a correction."""
    cases.answer(project, user, case_id, body.text, body.decision)
