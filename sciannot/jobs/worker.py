"""A Celery worker: it runs the jobs of its queue's lanes, answers calls, and keeps house."""

import os
import socket
import threading
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.db import close_old_connections
from django.utils import timezone
from kombu.transport import sqlalchemy as embedded

from sciannot.celery import app
from sciannot.jobs.broker import prune_embedded_broker
from sciannot.jobs.calls import AT_ONCE, answer
from sciannot.jobs.models import HEARTBEAT, SILENCE, Worker, live_workers
from sciannot.jobs.pulse import Sweeper, repeat, surviving
from sciannot.jobs.registry import LANES, chore, chores, load_tasks
from sciannot.jobs.running import drain, stopping

# People wait for the model worker's answers; a job can start a little later.
POLL_SECONDS = {"general": 0.1, "model": 0.04}

_places = {name: threading.Semaphore(lane.width) for name, lane in LANES.items()}


@app.task(name="work", ignore_result=True)
def work(lane: str) -> None:
    # When the lane is full, those in it will go on to the new job.
    if _places[lane].acquire(blocking=False):
        try:
            with surviving():
                drain(lane)
        finally:
            _places[lane].release()


app.task(name="call")(answer)
chore(seconds=60)(prune_embedded_broker)


def runs_here(queue: str) -> bool:
    return live_workers().filter(queue=queue, name__endswith=f"@{socket.gethostname()}").exists()


def run_worker(queue: str) -> None:
    load_tasks()
    name = f"{queue}-{os.getpid()}@{socket.gethostname()}"
    lanes = [lane for lane in LANES if LANES[lane].queue == queue]
    embedded.Transport.polling_interval = POLL_SECONDS[queue]
    # The warning about root concerns pickled messages, which are refused, and names an option that we lack.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    _on(signals.setup_logging, lambda: None)
    _on(signals.task_postrun, close_old_connections)
    _on(signals.worker_ready, partial(_keep_house, name, queue))
    _on(signals.worker_shutting_down, stopping.set)
    # They find the jobs whose message was lost, so jobs go on even while the broker is down.
    lookouts = [
        repeat(partial(work.run, lane), HEARTBEAT.total_seconds(), stopping)
        for lane in lanes
        for _ in range(LANES[lane].width)
    ]
    try:
        app.Worker(
            hostname=name,
            queues=[queue],
            pool="threads",
            concurrency=sum(LANES[lane].width for lane in lanes) + AT_ONCE,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
    finally:
        stopping.set()
        for lookout in lookouts:
            lookout.join()
        Worker.objects.filter(name=name).delete()


def _on(signal: Any, function: Callable[[], object]) -> None:
    signal.connect(lambda **_: function(), weak=False)


def _keep_house(name: str, queue: str) -> None:
    sweeper = Sweeper()

    def pulse() -> None:
        Worker(name=name, queue=queue, seen_at=timezone.now()).save()
        sweeper.wrote()

    with surviving():
        Worker.objects.filter(seen_at__lt=timezone.now() - SILENCE).delete()
        pulse()
    # In two threads, so that the worker does not look dead while it clears up after a job.
    repeat(pulse, HEARTBEAT.total_seconds(), stopping)
    repeat(sweeper.sweep, HEARTBEAT.total_seconds(), stopping)
    for function, seconds in chores[queue].items():
        repeat(function, seconds, stopping)
