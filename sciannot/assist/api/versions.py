"""Model versions: training, uploading, activating and downloading them."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.core.files.storage import default_storage
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from msgspec import Meta, Struct
from rest_framework.request import Request

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.assist import versions
from sciannot.assist.archives import MOST_BYTES
from sciannot.assist.models import ModelVersion
from sciannot.fields import Line
from sciannot.jobs.api import JobStatus, describe
from sciannot.projects.access import access_project, in_project
from sciannot.projects.models import DIRECTOR, Project

Minutes = Annotated[float, Meta(gt=0, le=7 * 24 * 60)]


def access_version(user: User, parts: dict[str, Any]) -> ModelVersion:
    project = access_project(user, parts.pop("slug"), DIRECTOR)
    return get_object_or_404(project.model_versions, number=parts.pop("model_number"))


class ModelVersionView(Struct):
    """Scores are F1 by metric, on dev unless named otherwise."""

    number: int
    origin: str
    ready: bool
    active: bool
    misfit: str
    """Why it no longer fits the project's schema; empty if it does."""
    schema_version: int
    created_at: datetime
    train_documents: int
    dev_documents: int
    settings: dict[str, Any]
    scores: dict[str, float]
    test_scores: dict[str, float]
    job: JobStatus
    url: str


@endpoint("GET", access_version)
def read_version(version: ModelVersion) -> ModelVersionView:
    return ModelVersionView(
        version.number,
        version.origin,
        bool(version.archive),
        version.active,
        version.misfit,
        version.schema.number,
        version.created_at,
        version.n_train,
        len(version.dev),
        version.settings,
        version.scores,
        version.test_scores,
        describe(version.job),
        version.get_absolute_url(),
    )


@endpoint("GET", in_project(DIRECTOR))
def list_versions(project: Project) -> list[ModelVersionView]:
    """The project's model versions, newest first."""
    return [read_version(version) for version in project.model_versions.select_related("job", "schema")]


class Training(Struct, forbid_unknown_fields=True):
    """Without `minutes`, a run lasts as long as its preset needs. Only an administrator names an `encoder`."""

    preset: Line | None = None
    minutes: Minutes | None = None
    encoder: Line | None = None
    afresh: bool = False
    noisy: bool | None = None
    """Whether to train on damaged copies too. By default, as the version before was."""


@endpoint("POST", in_project(DIRECTOR), status=202)
def train(project: Project, user: User, body: Training) -> ModelVersionView:
    """Train a new version on the accepted documents. It is activated if it beats the active one on dev."""
    return read_version(versions.start_training(project, user, **msgspec.structs.asdict(body)))


@endpoint("POST", in_project(DIRECTOR), status=202)
def upload(project: Project, user: User, request: Request) -> ModelVersionView:
    """Add a model: a zip of its folder, as the multipart field `file`."""
    if int(request.headers.get("Content-Length") or 0) > MOST_BYTES:
        raise InputError("The file is larger than the limit of 1 GB.")
    file = request.FILES.get("file")
    if file is None:
        raise InputError("Send the model's zip file as the form field `file`.")
    return read_version(versions.start_upload(project, user, file))


@endpoint("POST", access_version)
def activate(version: ModelVersion, user: User) -> ModelVersionView:
    """Use this version from now on. Activating an earlier one rolls back."""
    versions.activate(version, user)
    return read_version(version)


@endpoint("POST", access_version, status=202)
def score_on_test(version: ModelVersion, user: User) -> JobStatus:
    """Fill in the version's `test_scores`."""
    return describe(versions.start_test(version, user))


@endpoint("GET", access_version)
def download(version: ModelVersion) -> FileResponse:
    """The model's folder as a zip, for `sciannot predict` or for another project."""
    versions.require_model(version)
    name = f"{version.project.slug}-model-{version.number}.zip"
    return FileResponse(default_storage.open(version.archive), as_attachment=True, filename=name)
