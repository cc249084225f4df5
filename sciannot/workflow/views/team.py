from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.projects.access import project_page, roles_of
from sciannot.projects.api import list_invitations
from sciannot.projects.models import DIRECTOR, ROLES, Project
from sciannot.workflow.api import team as api
from sciannot.workflow.api.pay import read_pay
from sciannot.workflow.charts import score_chart
from sciannot.workflow.eligibility import official_standings
from sciannot.workflow.models import WorkKind


@project_page(DIRECTOR)
def team(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    members = api.list_members(project)
    context = {
        "project": project,
        "members": members,
        "annotators": [
            m for m in members if "annotator" in m.roles and m.standing in official_standings(project)
        ],
        "holders": [member for member in members if member.open],
        "invitations": list_invitations(project),
        "roles": ROLES,
    }
    return render(request, "workflow/team.html", context)


@project_page(DIRECTOR)
def qualification(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    gold = project.documents.filter(state=Document.State.ACCEPTED, gold__in=[True]).count()
    context = {"project": project, "candidates": api.list_candidates(project), "gold": gold}
    return render(request, "workflow/qualification.html", context)


@project_page(DIRECTOR)
def candidate(request: HttpRequest, project: Project, user: User, user_id: int) -> HttpResponse:
    attempts = api.list_attempts(project, user_id)
    context = {
        "project": project,
        "member": get_object_or_404(project.members, user=user_id),
        "attempts": attempts,
        "chart": score_chart([(str(number), attempt.scores) for number, attempt in enumerate(attempts, 1)]),
    }
    return render(request, "workflow/candidate.html", context)


@project_page()
def pay(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    figures = read_pay(project, user)
    rates = {str(rate.kind): rate for rate in figures.rates}
    context = {
        "project": project,
        "pay": figures,
        "rates": [(kind, label, rates.get(kind)) for kind, label in WorkKind.choices],
        "directs": DIRECTOR in roles_of(project, user),
    }
    return render(request, "workflow/pay.html", context)
