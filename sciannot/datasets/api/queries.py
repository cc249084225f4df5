from typing import Literal

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from msgspec import Struct

from extraction.errors import InputError
from extraction.events.statistics import Statistics
from extraction.events.validation import offsets_fault
from extraction.formats.chart import bar_chart
from extraction.formats.statistics_tables import statistics_tables
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.corpus.models import Document
from sciannot.datasets import consistency, search
from sciannot.datasets.contexts import Context
from sciannot.datasets.examples import examples_for
from sciannot.datasets.search import Query
from sciannot.datasets.selection import Filters
from sciannot.datasets.statistics import project_statistics
from sciannot.fields import Line, Text
from sciannot.pacing import batches, paced
from sciannot.projects.access import in_project
from sciannot.projects.changes import changing
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.acceptance import reopen_document
from sciannot.workflow.access import own_assignment
from sciannot.workflow.models import Assignment

MOST_REOPENED = 1000
_TYPES = {"csv": "text/csv; charset=utf-8", "tex": "application/x-tex", "svg": "image/svg+xml"}


class Download(Filters, kw_only=True):
    table: Line = "size"
    # Not `format`, which the REST framework keeps for itself.
    file: Literal["csv", "tex", "svg"] = "csv"


class Reopening(Query, kw_only=True):
    note: Text


class Reopened(Struct):
    documents: int
    # Those that were found but stay accepted: an annotator would see their answers.
    gold: int


class ExampleQuery(Struct):
    offsets: Text | None = None
    event_type: Line | None = None
    role: Line | None = None


class Examples(Struct):
    examples: list[Context]


@endpoint("GET", in_project(DIRECTOR))
def read_statistics(project: Project, user: User, query: Filters) -> Statistics:
    """Size, density, complex forms and distributions of the accepted documents, or those in `state`."""
    return project_statistics(project, user, query)


@endpoint("GET", in_project(DIRECTOR))
def download_statistics(project: Project, user: User, query: Download) -> HttpResponse:
    """One table of the statistics as CSV or LaTeX, or as a figure in SVG."""
    tables = statistics_tables(project.name, project_statistics(project, user, query))
    if not (table := tables.get(query.table)):
        raise InputError(f"There is no table {query.table}. The tables are {', '.join(tables)}.")
    if query.file == "svg":
        content = bar_chart(table)
    else:
        content = table.csv().encode("utf-8-sig") if query.file == "csv" else table.latex().encode()
    disposition = content_disposition_header(True, f"{project.slug}-{query.table}.{query.file}")
    return HttpResponse(content, _TYPES[query.file], headers={"Content-Disposition": disposition})


@endpoint("GET", in_project(DIRECTOR))
def search_project(project: Project, user: User, query: Query) -> search.Results:
    """Documents that hold the words of `q`; or, with any condition on structure, the mentions that fit."""
    return search.search(project, user, query)


@endpoint("GET", in_project(DIRECTOR))
def read_consistency(project: Project, user: User, query: Filters) -> consistency.Consistency:
    """Phrases with several event types, nugget types or roles, and the search for each variant."""
    return consistency.consistency(project, user, query)


@endpoint("POST", in_project(DIRECTOR))
def reopen_found(project: Project, user: User, body: Reopening) -> Reopened:
    """Reopen the accepted documents that a search finds, except gold, with a note for whoever repairs them."""
    if body.state not in (None, "any", Document.State.ACCEPTED):
        raise InputError("Only accepted documents can be reopened.")
    if body.sought == "document" and not (body.q or "").strip():
        raise InputError("Say what to search for: this would reopen every document.")
    body.state = Document.State.ACCEPTED
    found = set(search.find(project, user, body)[0].tolist())
    documents = found - set(project.documents.filter(gold=True).values_list("pk", flat=True))
    if found and not documents:
        raise InputError("Only gold was found, whose answers annotators must not see. Correct it yourself.")
    if len(documents) > MOST_REOPENED:
        raise InputError(f"That is {len(documents):,} documents; the limit at one time is {MOST_REOPENED:,}.")
    reopened = 0
    for batch in paced(batches(sorted(documents))):
        with changing(project, user, DIRECTOR):
            still = project.documents.filter(pk__in=batch, state=Document.State.ACCEPTED, gold=False)
            for document in still:
                reopen_document(document, user, body.note)
                reopened += 1
    return Reopened(reopened, len(found) - len(documents))


@endpoint("GET", own_assignment)
def read_examples(assignment: Assignment, query: ExampleQuery) -> Examples:
    """How accepted work labels the words at `offsets` (such as 3,4), an event type, or one of its roles."""
    if query.offsets:
        tokens = assignment.document.content.tokens
        offsets = tuple(
            int(each) if each.isdecimal() and len(each) < 9 else -1 for each in query.offsets.split(",")
        )
        if offsets_fault(offsets, len(tokens)):
            raise InputError(f"Offsets are numbers from 0 to {len(tokens) - 1}, with commas between.")
        words = " ".join(tokens[offset] for offset in offsets)
        queries = [Query(trigger=words, whole=True), Query(argument=words, whole=True)]
    elif query.event_type:
        queries = [Query(event_type=query.event_type, role=query.role)]
    else:
        raise InputError("Give offsets, or an event type.")
    return Examples(examples_for(assignment, queries))
