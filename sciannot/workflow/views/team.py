from urllib.parse import urlsplit

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from sciannot.accounts.links import public_link
from sciannot.accounts.models import User
from sciannot.charts import score_charts
from sciannot.corpus.models import Document
from sciannot.projects.access import project_page, roles_of
from sciannot.projects.api import list_invitations
from sciannot.projects.models import DIRECTOR, ROLES, Member, Project
from sciannot.workflow.api import team as api
from sciannot.workflow.api.pay import read_pay
from sciannot.workflow.eligibility import official_annotators
from sciannot.workflow.models import WorkKind


def people(members: QuerySet[Member]) -> list[tuple[int, str]]:
    """Their ids and names, as the options of a select."""
    return list(members.order_by("user__username").values_list("user", "user__username"))


@project_page(DIRECTOR)
def team(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    members = api.list_members(project)
    context = {
        "project": project,
        "members": members,
        "annotators": people(official_annotators(project)),
        "holders": [(member.user, member.name) for member in members if member.open],
        "links_are_local": urlsplit(public_link(request, "/")).hostname in ("localhost", "127.0.0.1", "::1"),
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
        "charts": score_charts("document", [(str(n), a.scores) for n, a in enumerate(attempts, 1)]),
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
