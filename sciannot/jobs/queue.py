"""A job's changes of state. Each is one conditional UPDATE, so any number of processes may race."""

import logging
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
lazy from kombu.exceptions import OperationalError

from sciannot.accounts.models import User
from sciannot.errors import is_outage
from sciannot.jobs.models import Job
from sciannot.jobs.registry import INLINE, LANES, kind_named
from sciannot.projects.changes import audit, changing
from sciannot.projects.models import DIRECTOR, Project
lazy from sciannot.celery import app

logger = logging.getLogger(__name__)

TRIES = 3


def start_job(
    kind: str, project: Project, user: User | None, args: dict[str, Any], *, inline: bool = False
) -> Job:
    """Queue a job. The caller has checked that `user` may."""
    definition = kind_named(kind)
    job = Job.objects.create(
        kind=kind,
        project=project,
        created_by=user,
        args=args,
        lane=INLINE if inline else definition.lane,
        exclusive=definition.exclusive,
    )
    if not inline:
        transaction.on_commit(partial(wake, job.lane))
    return job


def wake(lane: str) -> None:
    """Tell a worker to look at a lane. A lost message only delays the job: workers also look unasked."""
    try:
        app.send_task("work", [lane], queue=LANES[lane].queue, ignore_result=True, retry=False)
    except OperationalError as error:
        logger.warning("The broker cannot be reached: %s", error)


def held(job: Job) -> QuerySet[Job]:
    """The job's row, if nobody has finished or claimed it since `job` was read."""
    return Job.objects.filter(pk=job.pk, state=job.state, attempt=job.attempt)


def claim(job: Job) -> bool:
    """Take a queued job, unless another runner was quicker or an exclusive twin is running."""
    try:
        with transaction.atomic():
            won = held(job).update(
                state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat_at=timezone.now()
            )
    except IntegrityError:
        return False
    if won:
        job.state, job.attempt = Job.State.RUNNING, job.attempt + 1
    return bool(won)


def claim_next(lane: str) -> Job | None:
    waiting = Job.objects.filter(state=Job.State.QUEUED, lane=lane).order_by("id")
    return next((job for job in waiting[:100] if claim(job)), None)


def finish(job: Job, state: Job.State, **fields: Any) -> None:
    """End a job. One that did not succeed is first cleared up after: if that is cut short, it has not ended."""
    if state != Job.State.DONE and not _undo(job):
        return
    if not held(job).update(state=state, finished_at=timezone.now(), **fields):
        return
    job.refresh_from_db()
    if job.definition.routine:
        # Only the latest is kept, so that routine work does not bury the jobs that people started.
        earlier = Job.objects.filter(project=job.project_id, kind=job.kind, pk__lt=job.pk)
        earlier.exclude(state__in=Job.UNFINISHED).delete()


def _undo(job: Job) -> bool:
    """Take the job from any other runner, and remove what it has left. False if it is no longer ours."""
    if not held(job).update(attempt=F("attempt") + 1, heartbeat_at=timezone.now()):
        return False
    job.attempt += 1
    try:
        if job.definition.undo:
            job.definition.undo(job)
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("Clearing up after job %s failed", job.pk)
    return True


def put_back(job: Job, **fields: Any) -> None:
    held(job).update(state=Job.State.QUEUED, message="Interrupted; waiting to go on", **fields)


def cancel_job(job: Job, actor: User | None) -> None:
    """End a waiting job now. A running one stops when it next reports progress."""
    with changing(job.project, actor, DIRECTOR, even_archived=True):
        if Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED, cancelling=False).update(cancelling=True):
            audit(job.project, actor, "cancelled a job", f"{job.definition.title} {job.pk}")
    job.refresh_from_db()
    if job.state == Job.State.QUEUED:
        finish(job, Job.State.CANCELLED)
