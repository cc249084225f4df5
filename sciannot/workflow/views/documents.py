from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from extraction.events import Document as Content
from extraction.events import Event, link_targets
from extraction.events.excerpts import marked
from sciannot.accounts.models import User
from sciannot.api import read_fields
from sciannot.corpus.models import Document, Revision
from sciannot.projects.access import project_page
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.api.documents import DocumentFilter, list_documents
from sciannot.workflow.api.history import find_document, read_history
from sciannot.workflow.api.inbox import CaseFilter, list_cases
from sciannot.workflow.eligibility import official_annotators
from sciannot.workflow.models import Case
from sciannot.workflow.templatetags.figures import MARKS
from sciannot.workflow.views.team import people
from sciannot.workflow.visibility import shown_revision


@project_page(DIRECTOR)
def documents(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    query = read_fields(request.GET, DocumentFilter)
    context = {
        "project": project,
        "query": query,
        "filtered": query != DocumentFilter(),
        "page": list_documents(project, query),
        "states": [(state.value, state.label) for state in Document.COUNTED],
        "splits": Document.Split.choices,
        "marks": MARKS.items(),
        "people": people(project.members.all()),
        "annotators": people(official_annotators(project)),
    }
    return render(request, "workflow/documents.html", context)


@project_page(DIRECTOR)
def document(request: HttpRequest, project: Project, user: User, document_id: int) -> HttpResponse:
    found = find_document(project, user, document_id)
    history, shown = read_history(found), shown_revision(found)
    if wanted := next((r for r in history.revisions if str(r.id) == request.GET.get("revision")), None):
        shown = found.revisions.get(pk=wanted.id)
    events = shown.events_under(project.schema) if shown else ()
    context = {
        "project": project,
        "document": found,
        "history": history,
        "kinds": dict(Revision.Kind.choices),
        "shown": shown,
        "text": marked(
            found.content, range(found.n_tokens), {offset for event in events for offset in event.trigger}
        ),
        "events": _cards(found.content, events, shown.origins if shown else {}),
        "cases": found.cases.filter(settled_at=None),
    }
    return render(request, "workflow/document.html", context)


def _cards(content: Content, events: tuple[Event, ...], origins: dict[str, str]) -> list[dict[str, Any]]:
    return [
        {
            "type": event.type,
            "trigger": content.wording(event.trigger),
            "origin": origins.get(event.id or ""),
            "arguments": [
                (
                    a.role,
                    content.wording(a.offsets),
                    a.nugget_type,
                    None if target is None else target + 1,
                )
                for a, target in zip(event.arguments, targets, strict=True)
            ],
        }
        for event, targets in zip(events, link_targets(events), strict=True)
    ]


@project_page(DIRECTOR)
def inbox(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    query = read_fields(request.GET, CaseFilter)
    context = {
        "project": project,
        "query": query,
        "page": list_cases(project, query),
        "kinds": dict(Case.Kind.choices),
    }
    return render(request, "workflow/inbox.html", context)
