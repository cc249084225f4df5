from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from sciannot.accounts.forms import SignUpForm
from sciannot.accounts.models import User
from sciannot.accounts.secrets import digest
from sciannot.api import read_fields
from sciannot.demo.project import existing_demo
from sciannot.paging import Paging
from sciannot.projects import api, members
from sciannot.projects.access import project_page, projects_for_user, roles_of
from sciannot.projects.models import DIRECTOR, Project
from sciannot.projects.setup import may_create_projects
from sciannot.workflow.api.assignments import read_queue


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    projects = projects_for_user(user).order_by("archived", "name")
    cards = [(project, sorted(roles_of(project, user)), read_queue(project, user)) for project in projects]
    context = {
        "cards": cards,
        "may_create": may_create_projects(user),
        "offers_demo": user.is_superuser and not existing_demo(),
    }
    return render(request, "projects/home.html", context)


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """An invitation's page. Only a POST spends it, so a chat program's preview does no harm."""
    invitation = members.live_invitations().filter(digest=digest(secret)).first()
    if invitation is None:
        return render(request, "projects/dead_invitation.html", status=404)
    known = request.user if isinstance(request.user, User) else None
    form = None if known else SignUpForm(request.POST or None)
    user = form.save(commit=False) if form and form.is_valid() else known
    if request.method != "POST" or user is None:
        return render(request, "projects/join.html", {"invitation": invitation, "form": form})
    members.join(invitation, user)
    if not known:
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    messages.success(
        request, f"You have joined {invitation.project.name} as {' and '.join(invitation.roles)}."
    )
    return redirect(invitation.project)


@project_page()
def guidelines(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    context = {
        "project": project,
        "guidelines": api.read_guidelines(project),
        "full": "full" in request.GET,
        "directs": DIRECTOR in roles_of(project, user),
    }
    return render(request, "projects/guidelines.html", context)


@project_page(DIRECTOR)
def edit_guidelines(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    return render(
        request,
        "projects/guidelines_form.html",
        {"project": project, "guidelines": api.read_guidelines(project)},
    )


@project_page(DIRECTOR)
def settings(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    return render(request, "projects/settings.html", {"project": project})


@project_page(DIRECTOR)
def log(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    page = api.read_log(project, read_fields(request.GET, Paging))
    named = project.documents.filter(pk__in=[entry.document for entry in page.results if entry.document])
    names = dict(named.values_list("pk", "doc_id"))
    rows = [(entry, names.get(entry.document or 0)) for entry in page.results]
    return render(request, "projects/log.html", {"project": project, "page": page, "rows": rows})
