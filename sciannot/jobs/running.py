"""Running a job, in a worker or in a command."""

import logging
import sys
import threading
import time
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import Http404
from tqdm import tqdm

from extraction.errors import InputError
from sciannot.errors import OUTAGE, is_outage
from sciannot.jobs.models import Job
from sciannot.jobs.pulse import Sweeper, heartbeat
from sciannot.jobs.queue import claim, claim_next, finish, held, put_back, start_job
from sciannot.projects.models import Project

logger = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.5
stopping = threading.Event()
"""Set when this worker has been told to stop."""


class Cancelled(BaseException):
    """Someone cancelled the job. Like `KeyboardInterrupt`, it passes a handler's `except Exception`."""


class Interrupted(BaseException):
    """The worker is stopping, or the job is no longer its own."""


class Run:
    """What a job's handler is given."""

    def __init__(self, job: Job, bar: tqdm | None = None) -> None:
        self.job = job
        self._bar = bar
        self._message = ""
        self._next_write = 0.0

    def progress(self, done: int, total: int, message: str = "") -> None:
        """Report progress, as often as you like; a `total` of 0 means unknown. Raises if the job must stop."""
        if stopping.is_set():
            raise Interrupted
        if time.monotonic() < self._next_write:
            return
        self._next_write = time.monotonic() + PROGRESS_SECONDS
        self._message = _storable(message) or self._message
        if not held(self.job).filter(cancelling=False).update(done=done, total=total, message=self._message):
            raise Cancelled if held(self.job).exists() else Interrupted
        if self._bar is not None:
            self._bar.total, self._bar.n = total, done
            self._bar.set_description(self._message)

    def keep(self, report: dict[str, Any]) -> None:
        """Store the report early. Should this try be cut short, the next finds it in `job.report`."""
        if not held(self.job).update(report=_storable(report)):
            raise Interrupted


def execute(run: Run) -> None:
    """Do a claimed job and record how it ended."""
    logger.info("Job %s (%s) started", run.job.pk, run.job.kind)
    with heartbeat(run.job):
        _execute(run)


def _execute(run: Run) -> None:
    """If not even the end can be recorded, the job falls silent, and a sweep gives it another try."""
    job = run.job
    try:
        if job.cancelling:
            raise Cancelled
        report = job.definition.handler(run)
    except Interrupted:
        put_back(job)
    except Cancelled:
        finish(job, Job.State.CANCELLED)
    except KeyboardInterrupt:
        finish(job, Job.State.CANCELLED)
        raise
    except Exception as error:
        finish(job, Job.State.FAILED, error=_storable(_explained(job, error)))
    else:
        finish(job, Job.State.DONE, report=_storable(report or {}), done=F("total"), message="")


def _explained(job: Job, error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, Http404 | PermissionDenied):
        return "Whoever started this job no longer directs the project."
    if is_outage(error):
        return f"{OUTAGE} ({error})"
    logger.error("Job %s (%s) failed", job.pk, job.kind, exc_info=error)
    return f"An unexpected {type(error).__name__} stopped this job: {error}"


def _storable(value: Any) -> Any:
    """Jobs quote files, and a database takes neither U+0000 nor a name whose bytes are not UTF-8."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode().replace("\0", "")
    if isinstance(value, dict):
        return {_storable(key): _storable(item) for key, item in value.items()}
    return list(map(_storable, value)) if isinstance(value, list | tuple) else value


def drain(lane: str) -> None:
    """Run the lane's jobs, oldest first, until none can be claimed."""
    while not stopping.is_set() and (job := claim_next(lane)):
        execute(Run(job))


def run_inline(kind: str, project: Project, args: dict[str, Any]) -> Job:
    """Do a job here and now, with a progress bar on a terminal. Raises `InputError` unless it succeeds."""
    job = start_job(kind, project, None, args, inline=True)
    if not claim(job):
        _wait_for_turn(job)
    with tqdm(disable=None, leave=False, unit="") as bar:
        execute(Run(job, None if bar.disable else bar))
    if job.state != Job.State.DONE:
        raise InputError(job.error or "The job was cancelled.")
    return job


def _wait_for_turn(job: Job) -> None:
    print(f"Waiting for another {job.kind} in this project to end.", file=sys.stderr)
    sweeper = Sweeper()
    with heartbeat(job):
        while not claim(job):
            if not held(job).exists():
                raise InputError("The job was cancelled.")
            sweeper.wrote()
            sweeper.sweep()
            time.sleep(PROGRESS_SECONDS)
