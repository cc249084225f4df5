"""How a project uses its model, and what that is worth."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from sciannot.accounts.models import User
from sciannot.api import endpoint, given
from sciannot.assist import control, suggesting, versions
from sciannot.assist.models import preferences_of
from sciannot.jobs.api import JobStatus, describe
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project


class PreferencesView(Struct, forbid_unknown_fields=True):
    automatic: bool | UnsetType = UNSET
    first_at: Annotated[int, Meta(ge=2, le=1_000_000)] | UnsetType = UNSET
    suggest: bool | UnsetType = UNSET
    uncertain_first: bool | UnsetType = UNSET


@endpoint("GET", in_project(DIRECTOR))
def read_preferences(project: Project) -> PreferencesView:
    """Whether models train by themselves and from how many documents, suggest, and order the queue."""
    preferences = preferences_of(project)
    return PreferencesView(*(getattr(preferences, name) for name in PreferencesView.__struct_fields__))


@endpoint("PATCH", in_project(DIRECTOR))
def change_preferences(project: Project, user: User, body: PreferencesView) -> PreferencesView:
    versions.change_preferences(project, user, **given(body))
    return read_preferences(project)


@endpoint("POST", in_project(DIRECTOR), status=202)
def pre_annotate(project: Project, user: User) -> list[JobStatus]:
    """Pre-annotate the whole queue, in chunks that all model workers share."""
    return [describe(job) for job in suggesting.start_bulk(project, user)]


@endpoint("GET", in_project(DIRECTOR))
def read_worth(project: Project) -> control.Worth:
    """Time, conflicts and agreement with the model, with suggestions and in the random control group."""
    return control.worth(project)
