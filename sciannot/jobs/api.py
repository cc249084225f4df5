from typing import Any

from django.shortcuts import get_object_or_404
from msgspec import Struct

from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.jobs.models import Job
from sciannot.jobs.queue import cancel_job
from sciannot.projects.access import access_project, in_project
from sciannot.projects.models import DIRECTOR, Project

LISTED = 100


class JobStatus(Struct):
    id: int
    kind: str
    state: str
    """queued, running, done, failed or cancelled."""
    done: int
    total: int
    """0 while unknown."""
    message: str
    lacks_worker: bool
    error: str
    report: dict[str, Any]
    url: str
    """The job's page."""


def describe(job: Job) -> JobStatus:
    return JobStatus(
        job.pk,
        job.kind,
        job.state,
        job.done,
        job.total,
        job.message,
        job.lacks_worker,
        job.error,
        {} if job.definition.withheld else job.report,
        job.get_absolute_url(),
    )


def access_job(user: User, parts: dict[str, Any]) -> Job:
    project = access_project(user, parts.pop("slug"), DIRECTOR)
    return get_object_or_404(project.jobs, pk=parts.pop("job_id"))


@endpoint("GET", in_project(DIRECTOR))
def list_jobs(project: Project) -> list[JobStatus]:
    """The project's latest hundred jobs, newest first."""
    return [describe(job) for job in project.jobs.all()[:LISTED]]


@endpoint("GET", access_job)
def read_job(job: Job) -> JobStatus:
    """How far a job has got and, once it is done, its report."""
    return describe(job)


@endpoint("POST", access_job)
def cancel(job: Job, user: User) -> JobStatus:
    """Stop a job. One that is running takes a moment to end; one that has ended stays as it is."""
    cancel_job(job, user)
    return describe(job)
