"""The process that trains and judges a model. It knows nothing of Django: files in one folder say it all.

A worker writes `plan.json` and watches `status.json`. A process started again in the same folder goes on from
the last checkpoint.
"""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from extraction import models
from extraction.assistance.display import Thresholds, cases_of, effort, least_effort
from extraction.assistance.doubts import Doubt, doubts
from extraction.errors import InputError
from extraction.events import Document, Event, Schema
from extraction.events.scores import f1_by_metric
from extraction.formats.replacing import replacing
from sciannot.server.lifeline import end_with_parent

PLAN, STATUS, OUTCOME, MODEL = "plan.json", "status.json", "outcome.json", "model"
POINTS = 100


class Plan(Struct, kw_only=True):
    schema: Schema
    run: models.Run | None = None
    """How to train. Without it, `model` is judged as it is."""
    model: Path
    train: list[Document] = []
    dev: list[Document] = []
    rival: Path | None = None
    """Another model to score on `dev`."""
    tune: bool = True
    doubted: list[Document] = []


class Point(Struct):
    """The mean loss since the last point and, after a check, F1 on dev."""

    step: int
    seconds: float
    loss: float
    scores: dict[str, float] | None = None


class Status(Struct):
    fraction: float = 0
    message: str = "Loading the model"
    history: list[Point] = []


class Outcome(Struct):
    refusal: str = ""
    predicted: list[tuple[Event, ...]] = []
    scores: dict[str, float] = {}
    rival_scores: dict[str, float] = {}
    thresholds: Thresholds = Thresholds()
    effort: float | None = None
    doubts: list[list[Doubt]] = []


def write(path: Path, value: Any) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.encode(value, enc_hook=str))


def read[Shape](path: Path, shape: type[Shape]) -> Shape:
    return msgspec.json.decode(path.read_bytes(), type=shape, dec_hook=lambda kind, value: kind(value))


def spare_cores() -> int:
    """All but one, which is left to the web server and the warm model."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores - 1)


class Reporter:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._status = read(path, Status)
        self._losses: list[float] = []
        self._next_point = self._next_write = 0.0

    def step(self, progress: models.Progress) -> None:
        self._losses.append(progress.loss)
        if progress.scores or progress.fraction >= self._next_point:
            loss = sum(self._losses) / len(self._losses)
            # After a crash, the steps since the checkpoint come again.
            earlier = [point for point in self._status.history if point.step < progress.step]
            self._status.history = [*earlier, Point(progress.step, progress.seconds, loss, progress.scores)]
            self._losses, self._next_point = [], progress.fraction + 1 / POINTS
        self._status.fraction = progress.fraction
        self.say(f"Training: step {progress.step:,}", urgent=bool(progress.scores) or progress.fraction >= 1)

    def say(self, message: str, *, urgent: bool = False) -> None:
        self._status.message = message
        if urgent or time.monotonic() > self._next_write:
            write(self._path, self._status)
            self._next_write = time.monotonic() + 0.5

    def through(self, documents: Sequence[Document], doing: str) -> Iterator[Document]:
        for number, document in enumerate(documents, 1):
            self.say(f"{doing}: document {number:,} of {len(documents):,}")
            yield document


def f1(documents: Sequence[Document], predicted: Sequence[Sequence[Event]]) -> dict[str, float]:
    return f1_by_metric([document.events for document in documents], predicted) if documents else {}


def carry_out(plan: Plan, reporter: Reporter) -> Outcome:
    threads = spare_cores()
    if plan.run and not (plan.model / models.CARD).exists():
        run = replace(plan.run, threads=threads, resume=True)
        models.train(plan.train, plan.dev, plan.schema, plan.model, run, reporter.step)
    model, outcome = models.load_model(plan.model, threads), Outcome()
    model.predict(["A model that cannot read this sentence is of no use."])
    outcome.predicted = [model.analyse(document).events for document in reporter.through(plan.dev, "Scoring")]
    outcome.scores = f1(plan.dev, outcome.predicted)
    cases = cases_of(model, reporter.through(plan.dev, "Choosing what to suggest")) if plan.tune else []
    if unaided := sum(effort(case, plan.schema, None) for case in cases):
        outcome.thresholds = least_effort(cases, plan.schema)
        outcome.effort = sum(effort(case, plan.schema, outcome.thresholds) for case in cases) / unaided
    outcome.doubts = [doubts(model, document) for document in reporter.through(plan.doubted, "Checking")]
    if plan.rival:
        rival = models.load_model(plan.rival, threads)
        documents = reporter.through(plan.dev, "Scoring the active version")
        outcome.rival_scores = f1(plan.dev, [rival.analyse(document).events for document in documents])
    return outcome


def main(folder: Path) -> None:
    end_with_parent()
    os.nice(10)
    try:
        outcome = carry_out(read(folder / PLAN, Plan), Reporter(folder / STATUS))
    except InputError as error:
        outcome = Outcome(refusal=str(error).replace(f"{folder}{os.sep}", ""))
    write(folder / OUTCOME, outcome)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
