"""A project's first page: what waits for the reader and, for a director, what to do next."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from sciannot.accounts.models import User
from sciannot.api import read_fields
from sciannot.corpus.models import Document
from sciannot.projects.access import PRESENT, project_page, roles_of
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.api.assignments import read_queue
from sciannot.workflow.api.own_work import Paging, list_own
from sciannot.workflow.eligibility import stranded
from sciannot.workflow.models import Case
from sciannot.workflow.progress import progress

ANSWERS = 5


@project_page()
def overview(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    answered = project.cases.filter(raised_by=user, kind=Case.Kind.QUESTION, settled_at__isnull=False)
    context: dict[str, Any] = {
        "project": project,
        "queue": read_queue(project, user),
        "own": list_own(project, user, read_fields(request.GET, Paging)),
        "answers": answered.exclude(assignment=None).order_by("-settled_at")[:ANSWERS],
    }
    if DIRECTOR in roles_of(project, user):
        context |= _for_director(project)
    return render(request, "workflow/overview.html", context)


def _for_director(project: Project) -> dict[str, Any]:
    figures = progress(project)
    return {
        "progress": figures,
        "states": [
            (state, Document.State(state).label, count) for state, count in figures.states.items() if count
        ],
        "alone": project.members.filter(PRESENT).count() <= 1,
        "stranded": len(stranded(project)),
        "cases": project.cases.filter(settled_at=None).count(),
        "begun": project.work.exists(),
    }
