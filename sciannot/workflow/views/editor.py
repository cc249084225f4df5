"""The editor's page, which arrives with its assignment and its schema."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from msgspec import json

from sciannot.accounts.models import User
from sciannot.projects.access import project_page, require
from sciannot.projects.models import Project
from sciannot.workflow.access import ROLE_FOR, readable_assignment
from sciannot.workflow.api.presentation import describe
from sciannot.workflow.models import Assignment
from sciannot.workflow.queue import current_assignment
from sciannot.workflow.usage import filler_counts


@never_cache
@project_page()
def work(request: HttpRequest, project: Project, user: User, task: str) -> HttpResponse:
    """Opening the page claims nothing: without an open assignment, the editor asks for the next."""
    if task not in ROLE_FOR:
        raise Http404
    require(project, user, ROLE_FOR[task])
    return _editor(request, project, user, task, current_assignment(project, user, task))


@never_cache
@require_safe
def assignment(request: HttpRequest, **parts: Any) -> HttpResponse:
    assert isinstance(request.user, User)
    found = readable_assignment(request.user, parts)
    return _editor(request, found.project, request.user, found.task, found)


def _editor(
    request: HttpRequest, project: Project, user: User, task: str, shown: Assignment | None
) -> HttpResponse:
    get_token(request)  # sets the cookie that the editor's calls send back
    boot = {
        "task": task,
        "assignment": shown and json.decode(json.encode(describe(shown, user))),
        "schema": _schema(project),
        "project": {
            "slug": project.slug,
            "name": project.name,
            "url": project.get_absolute_url(),
        },
        "user": {
            "id": user.pk,
            "first_time": not project.work.filter(user=user).exists(),
        },
        "login_url": reverse("login"),
    }
    return render(request, "editor/editor.html", {"boot": boot})


def _schema(project: Project) -> dict[str, Any]:
    """Each role's fillers come likeliest first, and the editor preselects the first."""
    schema, counts = project.schema.schema, filler_counts(project)
    details = schema.details
    return {
        "version": project.schema.number,
        "environments": list(dict.fromkeys(details.environments.values())),
        "nugget_types": [
            {"code": code, "name": details.nugget_names.get(code, code)} for code in schema.nugget_types
        ],
        "event_types": [
            {
                "code": code,
                "name": details.names.get(code, code),
                "environment": details.environments.get(code, ""),
                "key": details.keys.get(code, ""),
                "template": details.templates.get(code, ""),
                "roles": [
                    {"name": role, "fillers": sorted(fillers, key=lambda filler: -counts[code, role, filler])}
                    for role, fillers in roles.items()
                ],
            }
            for code, roles in schema.event_types.items()
        ],
    }
