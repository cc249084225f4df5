"""A project's first page: what waits for the reader and, for a director, what to do next."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from sciannot.accounts.models import User
from sciannot.api import read_fields
from sciannot.assist.loop import next_run_at
from sciannot.corpus.models import Document
from sciannot.paging import Paging
from sciannot.projects.access import PRESENT, project_page, roles_of
from sciannot.projects.models import DIRECTOR, Member, Project
from sciannot.workflow.api.assignments import read_queue
from sciannot.workflow.api.own_work import list_own
from sciannot.workflow.api.team import list_candidates
from sciannot.workflow.eligibility import active_members, gets_official_work, official_standings, stranded
from sciannot.workflow.models import Case
from sciannot.workflow.progress import Progress, progress
from sciannot.workflow.qualification import short_of_gold

ANSWERS = 5


@project_page()
def overview(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    answered = project.cases.filter(raised_by=user, kind=Case.Kind.QUESTION, settled_at__isnull=False)
    context: dict[str, Any] = {
        "project": project,
        "queue": read_queue(project, user),
        "on_gold": not gets_official_work(project, user),
        "own": list_own(project, user, read_fields(request.GET, Paging)),
        "answers": answered.exclude(assignment=None).order_by("-settled_at")[:ANSWERS],
    }
    if DIRECTOR in roles_of(project, user):
        context |= _for_director(project)
    return render(request, "workflow/overview.html", context)


def _for_director(project: Project) -> dict[str, Any]:
    figures, settled = progress(project), [*official_standings(project), Member.Standing.DECLINED]
    candidates = [candidate for candidate in list_candidates(project) if candidate.standing not in settled]
    context = {
        "progress": figures,
        "states": [
            (state, Document.State(state).label, count) for state, count in figures.states.items() if count
        ],
        "stranded": len(stranded(project)),
        "undecided": [candidate.name for candidate in candidates if candidate.done >= candidate.of],
        "short_of_gold": short_of_gold(project),
    }
    if not (project.archived or project.releases.exists()):
        context |= {"done": _steps_done(project, figures), "next_run_at": next_run_at(project)}
    return context


def _steps_done(project: Project, figures: Progress) -> dict[str, bool]:
    return {
        "imported": figures.total > 0,
        "begun": project.work.exists() or project.schema.number > 1,
        "staffed": active_members(project).filter(PRESENT).count() > 1 or not project.inspection_rate,
        "accepted": figures.total > 0 and not figures.remaining,
        "trained": project.model_versions.filter(active=True).exists(),
    }
