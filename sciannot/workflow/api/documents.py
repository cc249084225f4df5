"""The list of documents, and what directors do to several at once."""

from typing import Annotated, Literal

from django.db.models import Q
from msgspec import Meta, Struct

from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.corpus.models import Document, count_documents
from sciannot.fields import Id, Line, Text
from sciannot.paging import Page, PageNumber, rows_on_page
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow import assigning, documents
from sciannot.workflow.models import Assignment, Purpose, Task

MOST_AT_ONCE = 500
DocumentIds = Annotated[list[Id], Meta(max_length=MOST_AT_ONCE)]


class DocumentFilter(Struct):
    """`person` is the id of someone who annotates or annotated it. `q` is part of the id or the title."""

    state: Line = ""
    split: Line = ""
    mark: Literal["", "gold", "uninspected", "double"] = ""
    person: Id | None = None
    q: Line = ""
    page: PageNumber = 1


class DocumentRow(Struct):
    id: int
    doc_id: str
    title: str
    state: str
    split: str
    gold: bool
    inspected: bool
    quota: int
    people: list[str]


_MARKS = {
    "": Q(),
    "gold": Q(gold=True),
    "uninspected": Q(state=Document.State.ACCEPTED, inspected=False, gold=False),
    "double": Q(quota=2),
}


@endpoint("GET", in_project(DIRECTOR))
def list_documents(project: Project, query: DocumentFilter) -> Page[DocumentRow]:
    states = [state for state in Document.COUNTED if query.state in ("", state)]
    wanted = Q(state__in=states) if query.state else ~Q(state__in=Document.UNCOUNTED)
    found = project.documents.filter(_MARKS[query.mark], wanted)
    if query.split:
        found = found.filter(split=query.split)
    if query.q:
        found = found.filter(Q(doc_id__icontains=query.q) | Q(title__icontains=query.q))
    if query.person is not None:
        theirs = project.assignments.filter(user=query.person, task=Task.ANNOTATE).exclude(state="taken_back")
        found = found.filter(pk__in=theirs.values("document"))
    only_by_state = query == DocumentFilter(query.state, page=query.page)
    count = count_documents(project, *states) if only_by_state else found.count()
    page = rows_on_page(found.order_by("id"), query.page)
    rows = {}
    for row in page.values(*DocumentRow.__struct_fields__[:-1], "annotator__username"):
        annotator = row.pop("annotator__username")
        rows[row["id"]] = DocumentRow(**row, people=[annotator] if annotator else [])
    working = Assignment.objects.filter(document__in=rows, state__in=Assignment.LIVE).exclude(
        purpose=Purpose.CHECK
    )
    for document_id, name in working.order_by("id").values_list("document", "user__username"):
        rows[document_id].people.append(name)
    return Page(count, query.page, list(rows.values()))


class Changed(Struct):
    documents: int


class Chosen(Struct):
    """`documents` holds the numeric `id`s of the list. If one cannot be changed, none is."""

    documents: DocumentIds
    note: Text = ""


@endpoint("POST", in_project(DIRECTOR))
def reopen(project: Project, user: User, body: Chosen) -> Changed:
    """Send accepted documents to the head of the queue, each as its next annotator's draft, with `note`."""
    documents.reopen(project, user, body.documents, body.note)
    return Changed(len(body.documents))


@endpoint("POST", in_project(DIRECTOR))
def set_aside(project: Project, user: User, body: Chosen) -> Changed:
    """Take documents out of the queue and of exports, keeping all work on them."""
    documents.set_aside(project, user, body.documents, body.note)
    return Changed(len(body.documents))


@endpoint("POST", in_project(DIRECTOR))
def bring_back(project: Project, user: User, body: Chosen) -> Changed:
    documents.bring_back(project, user, body.documents)
    return Changed(len(body.documents))


class Gold(Struct):
    documents: DocumentIds
    gold: bool = True


@endpoint("POST", in_project(DIRECTOR))
def set_gold(project: Project, user: User, body: Gold) -> Changed:
    documents.set_gold(project, user, body.documents, body.gold)
    return Changed(len(body.documents))


class Assign(Struct):
    """Either these `documents`, or the next `count` of the queue."""

    to: Id
    documents: DocumentIds = []
    count: Annotated[int, Meta(ge=1, le=MOST_AT_ONCE)] | None = None


@endpoint("POST", in_project(DIRECTOR))
def assign(project: Project, user: User, body: Assign) -> Changed:
    if body.count and not body.documents:
        return Changed(assigning.assign_from_queue(project, user, body.to, body.count))
    return Changed(assigning.assign(project, user, body.to, body.documents))


class Reassign(Struct):
    holder: Id
    to: Id | None = None


@endpoint("POST", in_project(DIRECTOR))
def reassign(project: Project, user: User, body: Reassign) -> Changed:
    """Move all of `holder`'s unfinished annotation to someone else or, without `to`, back to the queue."""
    return Changed(assigning.reassign(project, user, body.holder, body.to))


class AcceptWaiting(Struct):
    everything: bool = False


@endpoint("POST", in_project(DIRECTOR))
def accept_waiting(project: Project, user: User, body: AcceptWaiting) -> Changed:
    """Accept, marked uninspected, the submissions that nobody may inspect or label a second time.

    With `everything`, accept all that await an inspector instead.
    """
    return Changed(documents.accept_waiting(project, user, everything=body.everything))
