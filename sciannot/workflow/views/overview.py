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
from sciannot.workflow.models import Assignment, Case, Task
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
    members = list(project.members.filter(PRESENT))
    inspectors = [member.user_id for member in members if member.inspector]
    waiting = project.assignments.filter(state=Assignment.State.SUBMITTED, task=Task.ANNOTATE, sampled=True)
    uninspectable = (
        waiting if not inspectors else waiting.filter(user=inspectors[0]) if len(inspectors) == 1 else None
    )
    return {
        "progress": figures,
        "states": [
            (state, Document.State(state).label, count) for state, count in figures.states.items() if count
        ],
        "alone": len(members) <= 1,
        "stranded": 0 if uninspectable is None else uninspectable.count(),
        "cases": project.cases.filter(settled_at=None).count(),
        "begun": project.work.exists(),
    }
