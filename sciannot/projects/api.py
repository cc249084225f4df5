"""Projects, their settings, invitations and guidelines."""

from datetime import datetime
from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.request import Request

from extraction.errors import InputError
from extraction.events import SCIEVENTS, Schema
from sciannot.accounts.links import public_link
from sciannot.accounts.models import User
from sciannot.api import endpoint, given
from sciannot.fields import Line, Percent
from sciannot.paging import Page, Paging, one_page
from sciannot.projects import members, setup
from sciannot.projects.access import in_project, projects_for_user, roles_of
from sciannot.projects.models import DIRECTOR, ROLES, Project, Role
from sciannot.schemas.markdown import default_guidelines, render
from sciannot.workflow.usage import guideline_examples

Size = Annotated[int, Meta(ge=1, le=1000)]


class ProjectView(Struct):
    """`roles` are the caller's."""

    slug: str
    name: str
    archived: bool
    roles: list[str]
    url: str


def _view(project: Project, user: User) -> ProjectView:
    roles = [role for role in ROLES if role in roles_of(project, user)]
    return ProjectView(project.slug, project.name, project.archived, roles, project.get_absolute_url())


@endpoint("GET", None)
def list_projects(user: User) -> list[ProjectView]:
    return [_view(project, user) for project in projects_for_user(user).order_by("archived", "name")]


class NewProject(Struct):
    """Without a `slug`, it is made from the name. Without an `ontology`, the schema is SciEvents."""

    name: Line = ""
    slug: str = ""
    ontology: dict[str, Any] | None = None


@endpoint("POST", None, status=201)
def create_project(user: User, body: NewProject) -> ProjectView:
    slug = body.slug or slugify(body.name)[:50]
    if not slug:
        raise InputError("Give the project a name with some Latin letters or digits, or a slug.")
    schema = SCIEVENTS if body.ontology is None else Schema.from_ontology(body.ontology)
    return _view(setup.create_project(user, slug, body.name.strip(), schema), user)


@endpoint("GET", in_project())
def read_project(project: Project, user: User) -> ProjectView:
    return _view(project, user)


class Settings(Struct, forbid_unknown_fields=True):
    """Rates and shares are percentages. A `claim_hours` of 0 never expires. Only the keys sent change."""

    name: Annotated[str, Meta(min_length=1, max_length=200)] | UnsetType = UNSET
    archived: bool | UnsetType = UNSET
    inspection_rate: Percent | UnsetType = UNSET
    return_threshold: Annotated[int, Meta(ge=0, le=1000)] | UnsetType = UNSET
    double_share: Percent | UnsetType = UNSET
    check_rate: Percent | UnsetType = UNSET
    shared_queue: bool | UnsetType = UNSET
    claim_hours: Annotated[int, Meta(ge=0, le=10_000)] | UnsetType = UNSET
    qualification_required: bool | UnsetType = UNSET
    qualification_size: Size | UnsetType = UNSET
    coaching_size: Size | UnsetType = UNSET
    pass_mark: Percent | UnsetType = UNSET
    currency: Annotated[str, Meta(min_length=1, max_length=10)] | UnsetType = UNSET


@endpoint("GET", in_project(DIRECTOR))
def read_settings(project: Project) -> Settings:
    return Settings(**{name: getattr(project, name) for name in Settings.__struct_fields__})


@endpoint("PATCH", in_project(DIRECTOR))
def change_settings(project: Project, user: User, body: Settings) -> Settings:
    setup.change_settings(project, user, **given(body))
    return read_settings(project)


class InvitationView(Struct):
    id: int
    roles: list[str]
    note: str
    expires_at: datetime


@endpoint("GET", in_project(DIRECTOR))
def list_invitations(project: Project) -> list[InvitationView]:
    """Those that have not been used and have not expired."""
    live = members.live_invitations().filter(project=project).order_by("id")
    return [InvitationView(row.pk, row.roles, row.note, row.expires_at) for row in live]


class NewInvitations(Struct):
    roles: list[Role]
    note: Line = ""
    count: Annotated[int, Meta(ge=1, le=100)] = 1


class Links(Struct):
    links: list[str]


@endpoint("POST", in_project(DIRECTOR), status=201)
def invite(project: Project, user: User, request: Request, body: NewInvitations) -> Links:
    """Links that each admit one person within seven days. They cannot be shown again."""
    paths = [members.invite(project, user, body.roles, body.note) for _ in range(body.count)]
    return Links([public_link(request, path) for path in paths])


@endpoint("DELETE", in_project(DIRECTOR))
def revoke_invitation(project: Project, user: User, invitation_id: int) -> None:
    members.revoke_invitation(get_object_or_404(project.invitations, pk=invitation_id), user)


class GuidelineSources(Struct):
    """Markdown. A line `{{examples PRP}}` or `{{examples PRP.Content}}` shows accepted examples."""

    brief: Annotated[str, Meta(max_length=200_000)]
    full: Annotated[str, Meta(max_length=200_000)]


class GuidelinesView(Struct):
    """`brief` and `full` are HTML in which all that a user wrote is escaped."""

    brief: str
    full: str
    brief_source: str
    full_source: str


@endpoint("GET", in_project())
def read_guidelines(project: Project) -> GuidelinesView:
    own, schema = project.guidelines, project.schema.schema
    brief, full = (own.brief, own.full) if own else default_guidelines(schema)
    examples = guideline_examples(project)
    return GuidelinesView(render(brief, schema, examples), render(full, schema, examples), brief, full)


@endpoint("PUT", in_project(DIRECTOR))
def change_guidelines(project: Project, user: User, body: GuidelineSources) -> None:
    setup.change_guidelines(project, user, body.brief, body.full)


class LogEntry(Struct):
    at: datetime
    actor: str | None
    action: str
    detail: str
    document: int | None


@endpoint("GET", in_project(DIRECTOR))
def read_log(project: Project, query: Paging) -> Page[LogEntry]:
    """Who changed what, newest first. No `actor` means a command or a worker."""
    count, page = one_page(project.audit.order_by("-id"), query.page)
    rows = page.values_list("created_at", "actor__username", "action", "detail", "document_id")
    return Page(count, query.page, [LogEntry(*row) for row in rows])
