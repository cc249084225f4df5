"""Progress, agreement and what inspectors find."""

from datetime import date

from msgspec import Struct

from extraction.errors import InputError
from extraction.events.diff import Kind
from sciannot.api import endpoint
from sciannot.fields import Id, Line
from sciannot.paging import Page, PageNumber, one_page
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow import agreement, confusion, progress, quality, weekly
from sciannot.workflow.comparisons import week_of


@endpoint("GET", in_project(DIRECTOR))
def read_progress(project: Project) -> progress.Progress:
    """Documents by state, and the day on which the rest will be done at the present pace."""
    return progress.progress(project)


@endpoint("GET", in_project(DIRECTOR))
def read_quality(project: Project) -> quality.QualityReport:
    return quality.report(project)


@endpoint("GET", in_project(DIRECTOR))
def read_agreement(project: Project) -> agreement.AgreementReport:
    """Agreement on the documents that were labelled blind: overall, for each pair and for each week."""
    return agreement.report(project)


class Week(Struct):
    """Any day of the week. Today, unless given."""

    week: date | None = None


@endpoint("GET", in_project(DIRECTOR))
def read_weekly_review(project: Project, query: Week) -> weekly.WeeklyReview:
    if query.week and not 2000 <= query.week.year < 3000:
        raise InputError("The week must lie in this millennium.")
    return weekly.weekly_review(project, week_of(query.week))


class MatrixQuery(Struct):
    level: confusion.Level = "event_type"
    between: confusion.Between = "inspection"


@endpoint("GET", in_project(DIRECTOR))
def read_confusion(project: Project, query: MatrixQuery) -> confusion.Matrix:
    return confusion.matrix(project, query.level, query.between)


class CellQuery(MatrixQuery):
    row: Line = ""
    column: Line = ""
    page: PageNumber = 1


class DocumentName(Struct):
    id: int
    doc_id: str
    title: str


@endpoint("GET", in_project(DIRECTOR))
def list_confused(project: Project, query: CellQuery) -> Page[DocumentName]:
    """The documents behind one cell of a confusion matrix."""
    found = confusion.documents_behind(project, query.level, query.between, query.row, query.column)
    count, page = one_page(found.order_by("-id"), query.page)
    return Page(count, query.page, [DocumentName(*row) for row in page.values_list("pk", "doc_id", "title")])


class ConflictFilter(Struct):
    kind: Kind | None = None
    author: Id | None = None
    page: PageNumber = 1


class ConflictRow(Struct):
    """`assignment` is the annotation in which it was found."""

    kind: str
    message: str
    minor: bool
    document: int
    doc_id: str
    assignment: int
    author: str
    inspector: str
    outcome: str


@endpoint("GET", in_project(DIRECTOR))
def list_conflicts(project: Project, query: ConflictFilter) -> Page[ConflictRow]:
    """Every conflict that inspectors have found, newest first."""
    wanted = {name: value for name in ("kind", "author") if (value := getattr(query, name)) is not None}
    count, page = one_page(project.conflicts.filter(**wanted).order_by("-id"), query.page)
    document = "review__assignment__document"
    rows = page.values_list(
        *("kind", "message", "minor", document, f"{document}__doc_id", "review__assignment"),
        *("author__username", "review__inspection__user__username", "review__outcome"),
    )
    return Page(count, query.page, [ConflictRow(*row) for row in rows])
