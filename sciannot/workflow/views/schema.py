from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from sciannot.accounts.models import User
from sciannot.projects.access import project_page
from sciannot.projects.models import DIRECTOR, Project
from sciannot.schemas.editing import EventTypeRow, RoleRow, TypeRow, rows_of
from sciannot.workflow.api import rounds as rounds_api
from sciannot.workflow.api.schema import list_versions
from sciannot.workflow.eligibility import active_members
from sciannot.workflow.views.team import people


@project_page(DIRECTOR)
def schema(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    context = {
        "project": project,
        "rows": rows_of(project.schema.schema),
        "versions": list_versions(project),
        "job": project.jobs.filter(kind="schema_change").first(),
    }
    return render(request, "workflow/schema.html", context)


@project_page(DIRECTOR)
def edit_schema(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    context = {
        "project": project,
        "rows": rows_of(project.schema.schema),
        "blank": {"event": EventTypeRow(""), "role": RoleRow(""), "nugget": TypeRow("")},
    }
    return render(request, "workflow/schema_form.html", context)


@project_page(DIRECTOR)
def rounds(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    annotators = people(active_members(project).filter(annotator=True))
    context = {"project": project, "rounds": rounds_api.list_rounds(project), "annotators": annotators}
    return render(request, "workflow/rounds.html", context)


@project_page(DIRECTOR)
def pilot_round(request: HttpRequest, project: Project, user: User, number: int) -> HttpResponse:
    shown = rounds_api.read_round(project, number)
    context = {
        "project": project,
        "round": shown,
        "unfinished": any(row.waiting_for for row in shown.documents),
    }
    return render(request, "workflow/round.html", context)
