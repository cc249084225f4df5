"""A training run, from documents to a model's folder."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path
from random import Random

import msgspec
import torch
from msgspec import Struct
from msgspec.structs import replace
from torch import Tensor

from extraction.errors import InputError
from extraction.events import Document, Schema
from extraction.exceeds import folder as files
from extraction.exceeds import tuning
from extraction.exceeds.extractor import Extractor
from extraction.exceeds.hardware import choose_device
from extraction.exceeds.settings import MIN_STEPS, SHAPE, choose
from extraction.exceeds.trainer import Example, Trainer
from extraction.exceeds.windows import needed_window
from extraction.models import Augment, Card, Progress, Report, Run, read_card
from extraction.noise import augmentation

_CHECKS = 10
_CHECK_SHARE = 0.04
"""Under a time budget, a check is left out while checks have taken more than this share of the time."""
_CHECK_TOKENS = 8000
_TUNING_TOKENS = 40_000
_TUNING_SECONDS = 12
_LABELLED = ("tagger.", "event_type.", "_bias", "reach", ".output.", ".biaffine.weight")
"""Parts of the names of the weights that belong to one schema's labels."""


class Position(Struct):
    """How far a run has come."""

    fingerprint: str
    step: int = 0
    epoch: int = 0
    batch: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    checks: int = 0
    check_seconds: float = 0
    longest_check: float = 0
    check_documents: int = 0
    best_score: float = -1
    best_step: int = 0


def train(
    documents: Sequence[Document],
    dev: Sequence[Document],
    schema: Schema,
    folder: Path,
    run: Run,
    report: Report | None,
    augment: Augment | None,
) -> Card:
    documents, dev = with_dev(documents, dev, schema)
    if not all(0 < limit < inf for limit in (run.minutes, run.epochs, run.steps) if limit is not None):
        raise InputError("minutes, epochs and steps must be numbers above 0")
    device = choose_device(run.device, run.threads)
    earlier = read_card(run.start_from) if run.start_from else None
    preset = run.preset or (earlier.preset if earlier else "accurate" if device.type == "cuda" else "fast")
    changes = run.settings | ({"encoder": run.encoder} if run.encoder else {})
    if earlier:
        changes |= {name: earlier.settings[name] for name in SHAPE if name in earlier.settings}
    settings = choose(preset, changes)
    settings = replace(settings, window=settings.window or needed_window(documents))
    files.prepare(folder)

    torch.manual_seed(run.seed)
    parts = (
        files.saved_encoder(run.start_from) if run.start_from else files.pretrained_encoder(settings.encoder)
    )
    cased = any(document.text != document.text.lower() for document in documents)
    trainer = Trainer(Extractor(*parts, settings, schema, cased, device))
    first_epoch = trainer.batches(documents, Random(run.seed))
    trainer.start_biases(first_epoch[:300])
    if run.start_from and earlier:
        _take_over(trainer, run.start_from, earlier.schema.same_rules(schema))
    if not (run.minutes or run.epochs or run.steps):
        run = replace(run, epochs=max(settings.epochs, MIN_STEPS // len(first_epoch)))

    augment = augment or augmentation(settings.noise, run.seed)
    loop = _Loop(trainer, documents, dev, folder, run, augment)
    for progress in loop:
        if report:
            report(progress)
    trainer.network.load_state_dict(loop.best, strict=False)
    trainer.optimizer.state.clear()

    tuned = tuning.tune(
        trainer.extractor, tuning.first_tokens(dev, _TUNING_TOKENS), _TUNING_SECONDS if run.minutes else inf
    )
    position = loop.position
    card = Card(
        kind=run.kind,
        preset=preset,
        ontology=schema.to_ontology(),
        settings=msgspec.to_builtins(settings),
        decoding=msgspec.to_builtins(tuned.decoding),
        scores=tuned.scores,
        training={
            "documents": len(documents),
            "cased": cased,
            "seed": run.seed,
            "steps": position.step,
            "best_step": position.best_step,
            "epochs": round(position.epoch + position.batch / len(first_epoch), 1),
            "seconds": round(position.seconds, 1),
            "cpu_seconds": round(position.cpu_seconds, 1),
            "device": device.type,
            "threads": torch.get_num_threads(),
        }
        | tuned.record,
    )
    files.save_model(folder, card, trainer.network.state_dict() | tuned.peaks, parts[0].config, parts[1])
    return card


def with_dev(
    documents: Sequence[Document], dev: Sequence[Document], schema: Schema
) -> tuple[list[Document], list[Document]]:
    """Both in an order of their own, so that any first part of dev is a fair sample."""

    def known(document: Document) -> bool:
        return any(event.type in schema.event_types for event in document.events)

    documents, dev = ([document for document in part if document.tokens] for part in (documents, dev))
    if not any(map(known, documents)):
        raise InputError("no training document has an event of a type that the schema knows")
    if dev and not any(map(known, dev)):
        raise InputError("no dev document has an event of a type that the schema knows")
    Random(0).shuffle(documents)
    Random(0).shuffle(dev)
    if not dev:
        annotated = [document for document in documents if known(document)]
        dev = annotated[: len(annotated) // 10]
        borrowed = set(map(id, dev))
        documents = [document for document in documents if id(document) not in borrowed]
    return documents, dev or documents


def _take_over(trainer: Trainer, folder: Path, same_labels: bool) -> None:
    tensors = files.read_tensors(folder / files.WEIGHTS)
    names = [
        name
        for name in trainer.network.state_dict()
        if same_labels or name.startswith("encoder.") or not any(part in name for part in _LABELLED)
    ]
    try:
        trainer.network.load_state_dict({name: tensors[name] for name in names}, strict=False)
    except (KeyError, RuntimeError) as error:
        raise InputError(f"{folder}: the weights do not fit the model's settings") from error


class _Loop:
    """Steps, with a check on dev and a checkpoint after each tenth of the run."""

    def __init__(
        self,
        trainer: Trainer,
        documents: Sequence[Document],
        dev: Sequence[Document],
        folder: Path,
        run: Run,
        augment: Augment | None,
    ) -> None:
        self.trainer, self.documents, self.run, self.augment = trainer, documents, run, augment
        self.dev, self.checkpoint = tuning.first_tokens(dev, _CHECK_TOKENS), folder / files.CHECKPOINT
        given = (trainer.extractor.settings, trainer.extractor.schema, run.seed, [*documents, *dev])
        self.position = Position(hashlib.sha256(msgspec.json.encode(given)).hexdigest())
        self.best: dict[str, Tensor] = {}
        if run.resume and self.checkpoint.exists():
            self._resume()

    def __iter__(self) -> Iterator[Progress]:
        position, run = self.position, self.run
        started, cpu_started = time.monotonic() - position.seconds, time.process_time() - position.cpu_seconds
        while True:
            batches = self._epoch()
            while position.batch < len(batches):
                # Seeded by the step, so that a resumed run draws what an unbroken one would.
                torch.manual_seed(run.seed * 1_000_003 + position.step)
                loss = self.trainer.step(batches[position.batch], min(self._fraction(len(batches)), 1))
                position.step, position.batch = position.step + 1, position.batch + 1
                position.seconds = time.monotonic() - started
                fraction = min(self._fraction(len(batches)), 1)
                scores = self._check(fraction)
                position.seconds, position.cpu_seconds = (
                    time.monotonic() - started,
                    time.process_time() - cpu_started,
                )
                if scores and fraction < 1:
                    self._save()
                yield Progress(fraction, position.step, position.epoch + 1, position.seconds, loss, scores)
                if fraction == 1:
                    return
            position.epoch, position.batch = position.epoch + 1, 0

    def _epoch(self) -> list[list[Example]]:
        epoch = self.position.epoch
        documents = self.augment(self.documents, epoch) if self.augment else self.documents
        if not any(document.tokens for document in documents):
            raise ValueError("the augmentation left nothing to train on")
        return self.trainer.batches(documents, Random(f"{self.run.seed} {epoch}"))

    def _fraction(self, batches: int) -> float:
        position, run = self.position, self.run
        return max(
            (position.seconds + position.longest_check) / (60 * (run.minutes or inf)),
            (position.epoch + position.batch / batches) / (run.epochs or inf),
            position.step / (run.steps or inf),
        )

    def _check(self, fraction: float) -> dict[str, float] | None:
        position, minutes = self.position, self.run.minutes
        if int(fraction * _CHECKS) <= position.checks:
            return None
        position.checks = int(fraction * _CHECKS)
        if minutes and fraction < 1 and position.check_seconds > _CHECK_SHARE * position.seconds:
            return None
        started, extractor = time.monotonic(), self.trainer.extractor
        # The first check settles how much of dev the budget can afford, and all later ones read the same.
        if position.check_documents:
            found = tuning.find(extractor, self.dev[: position.check_documents])
        else:
            found = tuning.find(extractor, self.dev, 60 * minutes * _CHECK_SHARE / 3 if minutes else inf)
        position.check_documents = len(found)
        scores = tuning.check(extractor, self.dev[: len(found)], found)
        # On a small dev set an early lead is mostly luck, so a later model wins near ties.
        merit = (scores["TC"] + scores["AC"]) / 2 + 3 * fraction
        if merit >= position.best_score:
            position.best_score, position.best_step, self.best = merit, position.step, self.trainer.weights()
        position.check_seconds += (spent := time.monotonic() - started)
        position.longest_check = max(position.longest_check, spent)
        return scores

    def _save(self) -> None:
        tensors = self.trainer.state() | {f"best/{name}": tensor for name, tensor in self.best.items()}
        tensors["position"] = torch.frombuffer(
            bytearray(msgspec.json.encode(self.position)), dtype=torch.uint8
        )
        files.write_tensors(tensors, self.checkpoint)

    def _resume(self) -> None:
        tensors = files.read_tensors(self.checkpoint)
        position = msgspec.json.decode(tensors.pop("position").numpy().tobytes(), type=Position)
        if position.fingerprint != self.position.fingerprint:
            raise InputError(
                f"{self.checkpoint} is from a run with other documents, schema, settings or seed"
            )
        self.position = position
        self.best = {
            key.removeprefix("best/"): tensors.pop(key) for key in list(tensors) if key.startswith("best/")
        }
        self.trainer.restore(tensors)
