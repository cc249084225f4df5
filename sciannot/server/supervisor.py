"""The workers of `sciannot serve`: started together, restarted if one dies, and stopped together."""

import logging
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sciannot.jobs.registry import QUEUES
from sciannot.server.lifeline import spawn

logger = logging.getLogger(__name__)

GRACE_SECONDS = 4


def _start(queue: str) -> subprocess.Popen[bytes]:
    # All that a worker has to say goes to standard error; Celery chats on standard output.
    return spawn("sciannot.cli", "worker", queue, "--child", stdout=subprocess.DEVNULL)


@contextmanager
def supervised_workers() -> Iterator[None]:
    workers = {queue: _start(queue) for queue in QUEUES}
    over = threading.Event()

    def watch() -> None:
        while not over.wait(1):
            for queue, process in workers.items():
                if process.poll() is not None:
                    logger.warning("The %s worker ended with status %s; restarting it", queue, process.poll())
                    workers[queue] = _start(queue)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
        for process in workers.values():
            process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for process in workers.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            process.kill()
            process.wait()
