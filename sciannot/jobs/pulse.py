"""Background threads that keep a process's jobs alive, and notice those of dead processes."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import close_old_connections, connection
from django.utils import timezone

from sciannot.jobs.models import HEARTBEAT, SILENCE, Job
from sciannot.jobs.queue import held, sweep

logger = logging.getLogger(__name__)


def repeat(function: Callable[[], object], seconds: float, until: threading.Event) -> None:
    """Call `function` in a thread of its own after each pause, whatever went wrong the last time."""

    def loop() -> None:
        while not until.wait(seconds):
            try:
                close_old_connections()
                function()
            except Exception:
                logger.exception("A periodic task failed")
        connection.close()

    threading.Thread(target=loop, daemon=True).start()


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
