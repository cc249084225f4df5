"""Upkeep of the embedded broker. With Redis there is none."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings

from sciannot.celery import ANSWERS_FILE, BROKER_FILE, app
from sciannot.jobs.models import Worker
from sciannot.jobs.registry import QUEUES


def _execute(path: Path, statement: str) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def reset_embedded_broker() -> None:
    """Start empty, with every table made, so that the workers do not race to make them.

    Nothing is lost: workers find waiting jobs in the database.
    """
    if settings.REDIS_URL:
        return
    Worker.objects.all().delete()
    for path in (BROKER_FILE, ANSWERS_FILE):
        for part in path.parent.glob(f"{path.name}*"):
            part.unlink()
        _execute(path, "PRAGMA journal_mode=WAL")
    with app.connection_for_write() as connection:
        for queue in QUEUES:
            connection.default_channel.queue_declare(queue)
    app.backend.cleanup()


def prune_embedded_broker() -> None:
    """Delete delivered messages and uncollected answers, which would otherwise stay for ever."""
    if not settings.REDIS_URL:
        _execute(BROKER_FILE, "DELETE FROM kombu_message WHERE NOT visible")
        app.backend.cleanup()
