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
from sciannot.jobs.queue import held, sweep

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


class Sweeper:
    """Sweeps only after it has itself been called steadily for a while.

    When a laptop wakes, or the database was locked or down, every job looks silent though none has died.
    """

    def __init__(self) -> None:
        self._last_call = self._steady_since = time.time()

    def __call__(self) -> None:
        now = time.time()
        if now - self._last_call > 2 * HEARTBEAT.total_seconds():
            self._steady_since = now
        self._last_call = now
        if now - self._steady_since > SILENCE.total_seconds() / 2:
            sweep()
