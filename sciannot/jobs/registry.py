"""How an app adds kinds of job and periodic chores: by decorators in its `tasks.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

lazy from django.utils.module_loading import autodiscover_modules

lazy from sciannot.jobs.models import Job
lazy from sciannot.jobs.running import Run

type Handler = Callable[[Run], dict[str, Any] | None]


@dataclass(frozen=True)
class Lane:
    """Jobs wait only behind jobs of their own lane. Each worker on `queue` runs `width` of them at once."""

    queue: str
    width: int


LANES = {
    "general": Lane("general", 2),
    "training": Lane("model", 1),
    "suggestions": Lane("model", 1),
    "bulk": Lane("model", 1),
}
QUEUES = sorted({lane.queue for lane in LANES.values()})
# The lane of a job that a command runs itself, and that no worker takes.
INLINE = "inline"


@dataclass(frozen=True)
class Kind:
    title: str
    handler: Handler
    lane: str
    exclusive: bool
    routine: bool
    withheld: bool
    report_template: str | None
    undo: Callable[[Job], None] | None


Chore = Callable[[], None]

_kinds: dict[str, Kind] = {}
chores: dict[str, dict[Chore, float]] = {queue: {} for queue in QUEUES}


def job_kind(
    name: str,
    *,
    title: str,
    report_template: str | None = None,
    undo: Callable[[Job], None] | None = None,
    lane: str = "general",
    exclusive: bool = True,
    routine: bool = False,
    withheld: bool = False,
) -> Callable[[Handler], Handler]:
    """Register the function that does jobs of this kind and returns their report.

    It is called again if its worker dies, so it must be safe to repeat. `undo` is called when a job fails or
    is cancelled. Of an `exclusive` kind, one job runs in a project at a time. Of a `routine` kind, only the
    latest is kept. A `withheld` report is left out of the job's status, since not every director may read it all.
    """

    def register(handler: Handler) -> Handler:
        _kinds[name] = Kind(title, handler, lane, exclusive, routine, withheld, report_template, undo)
        return handler

    return register


def load_tasks() -> None:
    """Not done when Django starts, since it would double the time that a short command takes."""
    autodiscover_modules("tasks")


def kind_named(name: str) -> Kind:
    if name not in _kinds:
        load_tasks()
    return _kinds[name]


def chore(*, seconds: float, queue: str = "general") -> Callable[[Chore], Chore]:
    """Have every worker of a queue call a function this often. Two workers may do so at once."""

    def register(function: Chore) -> Chore:
        chores[queue][function] = seconds
        return function

    return register
