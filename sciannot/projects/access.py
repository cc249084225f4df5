"""Who may see and do what in a project. Rights are read on every request, so a revoked role acts at once."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.prepared import prepared
from sciannot.projects.models import DIRECTOR, Member, Project
lazy from sciannot.api import Access

PRESENT = Q(director=True) | Q(inspector=True) | Q(annotator=True)
"""Selects the members who have not been removed."""


def projects_for_user(user: User) -> QuerySet[Project]:
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(pk__in=Member.objects.filter(PRESENT, user=user).values("project"))


@prepared
def _members(project_id: int, user_id: int) -> QuerySet[Member]:
    return Member.objects.filter(project=project_id, user=user_id)


@prepared
def _projects(slug: str) -> QuerySet[Project]:
    return Project.objects.select_related("schema").filter(slug=slug)


def membership(project: Project, user: User) -> Member | None:
    if not project.viewer or project.viewer[0] != user.pk:
        project.viewer = (user.pk, next(iter(_members(project.pk, user.pk)), None))
    return project.viewer[1]


def roles_of(project: Project, user: User) -> set[str]:
    """An administrator directs every project."""
    member = membership(project, user)
    return {*(member.roles if member else ()), *([DIRECTOR] if user.is_superuser else ())}


def require(project: Project, actor: User | None, *roles: str) -> None:
    """Refuse an outsider with 404, and a member who holds none of `roles` with 403. None is a command."""
    if actor is None:
        return
    held = roles_of(project, actor)
    if not held:
        raise Http404
    if roles and held.isdisjoint(roles):
        raise PermissionDenied(f"This needs the role of {' or '.join(roles)} in the project.")


def access_project(user: User, slug: str, *roles: str) -> Project:
    """The project, for a holder of one of `roles`; with none given, for any member."""
    for project in _projects(slug):
        require(project, user, *roles)
        return project
    raise Http404


def project_named(slug: str) -> Project:
    """The project that a command names."""
    try:
        return Project.objects.select_related("schema").get(slug=slug)
    except Project.DoesNotExist:
        known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True))
        hint = f"The projects are: {known}." if known else "Make one with `sciannot project create`."
        raise InputError(f"There is no project {slug}. {hint}") from None


def in_project(*roles: str) -> Access:
    """The access rule of an endpoint under /api/projects/<slug>/."""
    return lambda user, parts: access_project(user, parts.pop("slug"), *roles)


_View = Callable[..., HttpResponseBase]


def project_page(*roles: str) -> Callable[[_View], _View]:
    """Turn `view(request, project, user, ...)` into a read-only page under /projects/<slug>/."""

    def decorate(view: _View) -> _View:
        @wraps(view)
        def page(request: HttpRequest, slug: str, **parts: Any) -> HttpResponseBase:
            assert isinstance(request.user, User)
            try:
                return view(request, access_project(request.user, slug, *roles), request.user, **parts)
            except InputError as error:
                raise BadRequest(str(error)) from error

        return require_safe(page)

    return decorate
