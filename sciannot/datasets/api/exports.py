from datetime import datetime
from typing import Literal

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from msgspec import Struct
from msgspec.structs import asdict

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.corpus.models import Document
from sciannot.datasets.releases import NewRelease, check_release
from sciannot.jobs.api import JobStatus, access_job, describe
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from sciannot.projects.access import in_project
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.visibility import blind_documents


class NewExport(Struct):
    format: Literal["scievents", "brat", "textee", "csv"] = "scievents"


class ReleaseSummary(Struct):
    id: int
    name: str
    licence: str
    documents: int
    events: int
    size: int
    sha256: str
    created_at: datetime
    url: str


@endpoint("POST", in_project(DIRECTOR), status=202)
def start_export(project: Project, user: User, body: NewExport) -> JobStatus:
    """Export the accepted documents, as a job whose file is a zip archive."""
    _refuse_if_blind(project, user)
    return describe(start_job("export", project, user, asdict(body)))


@endpoint("GET", access_job)
def job_file(job: Job, user: User) -> FileResponse:
    """An export's archive; or, as CSV, what an import or preview says about single records."""
    if job.kind not in ("export", "import", "preview") or "file" not in job.report:
        raise Http404
    if job.kind == "export":
        _refuse_if_blind(job.project, user)
    ending = f"{job.args['format']}-{job.pk}.zip" if job.kind == "export" else f"{job.kind}-{job.pk}.csv"
    return _download(job.report["file"], f"{job.project.slug}-{ending}")


@endpoint("GET", in_project(DIRECTOR))
def list_releases(project: Project) -> list[ReleaseSummary]:
    return [
        ReleaseSummary(
            **{name: getattr(release, name) for name in ReleaseSummary.__struct_fields__[:-1]},
            url=reverse("release_file", args=[project.slug, release.pk]),
        )
        for release in project.releases.all()
    ]


@endpoint("POST", in_project(DIRECTOR), status=202)
def start_release(project: Project, user: User, body: NewRelease) -> JobStatus:
    """Freeze the accepted documents under a name, as a job."""
    check_release(project, body)
    return describe(start_job("release", project, user, asdict(body)))


@endpoint("GET", in_project(DIRECTOR))
def release_file(project: Project, user: User, release_id: int) -> FileResponse:
    """A release's zip archive."""
    release = get_object_or_404(project.releases, pk=release_id)
    _refuse_if_blind(project, user)
    return _download(release.archive, f"{project.slug}-{release.name}.zip")


def _refuse_if_blind(project: Project, user: User) -> None:
    if project.documents.filter(
        state=Document.State.ACCEPTED, pk__in=blind_documents(project, user)
    ).exists():
        raise InputError(
            "The dataset holds the answer to a document that you are labelling. Submit it first."
        )


def _download(stored: str, name: str) -> FileResponse:
    return FileResponse(default_storage.open(stored), as_attachment=True, filename=name)
