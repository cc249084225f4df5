"""A run's steps, with a check on dev and a checkpoint after each tenth of it."""

import hashlib
import time
from collections.abc import Sequence
from math import inf
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import msgspec
import torch
from msgspec import Struct
from torch import Tensor

from extraction.errors import InputError
from extraction.events import Document
from extraction.learning import folder as files
from extraction.learning.dev import first_tokens, within
from extraction.learning.learner import Learner
from extraction.models import CHECKPOINT, OnProgress, Progress, Run
from extraction.noise import augmented

_CHECKS = 10
_CHECK_SHARE = 0.04
"""Under a time budget, a check is left out while checks have taken more than this share of the time."""
_CHECK_TOKENS = 8000


class Position(Struct):
    """How far a run has come."""

    fingerprint: str
    step: int = 0
    epoch: int = 0
    batch: int = 0
    batches: int = 1
    seconds: float = 0
    cpu_seconds: float = 0
    checks: int = 0
    check_seconds: float = 0
    longest_check: float = 0
    check_documents: int = 0
    best_score: float = -1
    best_step: int = 0

    @property
    def epochs(self) -> float:
        return self.epoch + self.batch / self.batches


class Loop:
    def __init__(
        self,
        learner: Learner[Any, Any],
        documents: Sequence[Document],
        dev: Sequence[Document],
        folder: Path,
        run: Run,
    ) -> None:
        self._learner, self._documents, self._run = learner, documents, run
        self._dev, self._checkpoint = first_tokens(dev, _CHECK_TOKENS), folder / CHECKPOINT
        self._budget = 60 * (run.minutes or inf)
        given = (learner.settings, learner.identity, run.seed, [*documents, *dev])
        self._position = Position(hashlib.sha256(msgspec.json.encode(given)).hexdigest())
        self._best: dict[str, Tensor] = {}
        if run.resume and self._checkpoint.exists():
            self._resume()

    def finish(self, report: OnProgress | None) -> dict[str, Tensor]:
        """Train to the end of the run. Gives the weights that did best on dev."""
        position = self._position
        started, cpu_started = time.monotonic() - position.seconds, time.process_time() - position.cpu_seconds
        while True:
            batches = self._epoch()
            while position.batch < len(batches):
                # Seeded by the step, so that a resumed run draws what an unbroken one would.
                torch.manual_seed(self._run.seed * 1_000_003 + position.step)
                loss = self._learner.step(batches[position.batch], self._fraction())
                position.step, position.batch = position.step + 1, position.batch + 1
                position.seconds = time.monotonic() - started
                fraction = self._fraction()
                scores = self._check(fraction)
                position.seconds = time.monotonic() - started
                position.cpu_seconds = time.process_time() - cpu_started
                if scores and fraction < 1:
                    self._save()
                if report:
                    report(
                        Progress(fraction, position.step, position.epoch + 1, position.seconds, loss, scores)
                    )
                if fraction == 1:
                    return self._best
            position.epoch, position.batch = position.epoch + 1, 0

    def record(self, device: torch.device) -> dict[str, Any]:
        """What a model's card says of the run."""
        position = self._position
        return {
            "documents": len(self._documents),
            "seed": self._run.seed,
            "steps": position.step,
            "best_step": position.best_step,
            "epochs": round(position.epochs, 1),
            "seconds": round(position.seconds, 1),
            "cpu_seconds": round(position.cpu_seconds, 1),
            "device": device.type,
            "threads": torch.get_num_threads(),
        }

    def _epoch(self) -> list[list[Any]]:
        """Reading a large corpus may take half of the time budget, and no more than is left."""
        position, seed = self._position, self._run.seed
        documents = augmented(self._documents, self._learner.settings.noise, seed, position.epoch)
        seconds = min(self._budget / 2, self._budget - position.seconds)
        batches = self._learner.batches(within(documents, seconds), Random(f"{seed} {position.epoch}"))
        position.batches = len(batches)
        return batches

    def _fraction(self) -> float:
        position, run = self._position, self._run
        spent = (position.seconds + 1.5 * position.longest_check) / self._budget
        return min(max(spent, position.epochs / (run.epochs or inf), position.step / (run.steps or inf)), 1)

    def _check(self, fraction: float) -> dict[str, float] | None:
        position = self._position
        if int(fraction * _CHECKS) <= position.checks:
            return None
        position.checks = int(fraction * _CHECKS)
        if self._run.minutes and fraction < 1 and position.check_seconds > _CHECK_SHARE * position.seconds:
            return None
        started = time.monotonic()
        # The first check settles how much of dev the budget can afford, and all later ones read the same.
        dev = self._dev[: position.check_documents] or within(self._dev, self._budget * _CHECK_SHARE / 3)
        found = list(map(self._learner.find, dev))
        position.check_documents = len(found)
        scores = self._learner.judge(self._dev[: len(found)], found)
        # On a small dev set an early lead is mostly luck, so a later model wins near ties.
        merit = fmean(scores[metric] for metric in self._learner.metrics) + 3 * fraction
        if merit >= position.best_score:
            position.best_score, position.best_step = merit, position.step
            self._best = self._learner.weights()
        position.check_seconds += (spent := time.monotonic() - started)
        position.longest_check = max(position.longest_check, spent)
        return scores

    def _save(self) -> None:
        tensors = self._learner.state() | {f"best/{name}": tensor for name, tensor in self._best.items()}
        position = torch.frombuffer(bytearray(msgspec.json.encode(self._position)), dtype=torch.uint8)
        files.write_tensors(tensors | {"position": position}, self._checkpoint)

    def _resume(self) -> None:
        tensors = files.read_tensors(self._checkpoint)
        position = msgspec.json.decode(tensors.pop("position").numpy().tobytes(), type=Position)
        if position.fingerprint != self._position.fingerprint:
            raise InputError(
                f"{self._checkpoint} is from a run with other documents, schema, settings or seed"
            )
        self._position = position
        self._best = {
            key.removeprefix("best/"): tensors.pop(key) for key in list(tensors) if key.startswith("best/")
        }
        self._learner.restore(tensors)
