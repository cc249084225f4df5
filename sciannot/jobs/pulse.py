"""Background threads that keep a process's jobs alive, and notice those of dead processes."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import close_old_connections, connection
from django.utils import timezone

from sciannot.errors import OUTAGE, is_outage
from sciannot.jobs.models import HEARTBEAT, SILENCE, Job
from sciannot.jobs.queue import TRIES, finish, held, put_back
from sciannot.jobs.registry import INLINE

logger = logging.getLogger(__name__)


@contextmanager
def surviving() -> Iterator[None]:
    """Log what goes wrong in the block, and go on. An outage takes one line, since it recurs."""
    try:
        close_old_connections()
        yield
    except Exception as error:
        if is_outage(error):
            logger.error("%s (%s)", OUTAGE, str(error).partition("\n")[0])
        else:
            logger.exception("A background task failed")


def repeat(function: Callable[[], object], seconds: float, until: threading.Event) -> threading.Thread:
    """Call `function` in a thread of its own after each pause, whatever went wrong the last time."""

    def loop() -> None:
        while not until.wait(seconds):
            with surviving():
                function()
        connection.close()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread


@contextmanager
def heartbeat(job: Job) -> Iterator[None]:
    """Show that the job's runner lives, even while the job reports no progress."""
    over = threading.Event()
    repeat(lambda: held(job).update(heartbeat_at=timezone.now()), HEARTBEAT.total_seconds(), over)
    try:
        yield
    finally:
        over.set()


def sweep() -> None:
    """Give each job whose runner has died another try, or let it fail where people can see it."""
    silent = Job.objects.filter(heartbeat_at__lt=timezone.now() - SILENCE)
    for job in silent.filter(state=Job.State.RUNNING) | silent.filter(state=Job.State.QUEUED, lane=INLINE):
        # Clearing up after a large import takes long enough for another sweep to begin it too.
        with heartbeat(job):
            if job.cancelling:
                finish(job, Job.State.CANCELLED)
            elif job.lane == INLINE:
                finish(job, Job.State.FAILED, error="The command that ran this job was killed.")
            elif job.crashes + 1 >= TRIES:
                error = (
                    f"The worker died {TRIES} times during this job. It may have run out of memory or disk."
                )
                finish(job, Job.State.FAILED, error=error)
            else:
                put_back(job, crashes=job.crashes + 1)


class Sweeper:
    """Sweeps only after its own process has been writing to the database steadily for a while.

    When a laptop wakes, or the database was locked or down, every job looks silent though none has died.
    """

    _GAP = 2 * HEARTBEAT.total_seconds()

    def __init__(self) -> None:
        self._last_write = self._steady_since = time.time()

    def wrote(self) -> None:
        now = time.time()
        if now - self._last_write > self._GAP:
            self._steady_since = now
        self._last_write = now

    def sweep(self) -> None:
        now = time.time()
        if now - self._last_write <= self._GAP and now - self._steady_since > SILENCE.total_seconds() / 2:
            sweep()
