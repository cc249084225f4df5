"""A training run of the detector, from documents to a model's folder."""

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
from extraction.exceeds.hardware import choose_device
from extraction.exceeds.training import with_dev
from extraction.exceeds.tuning import first_tokens
from extraction.gcn.network import Network
from extraction.gcn.predictor import Decoding
from extraction.gcn.sentences import Example, Reader
from extraction.gcn.settings import Settings, choose, variant
from extraction.gcn.trainer import Trainer
from extraction.gcn.vectors import starting_vectors
from extraction.models import Augment, Card, Progress, Report, Run
from extraction.noise import augmentation, language

_DEV_TOKENS = 12_000
_STEPS_BETWEEN_CHECKS = 50


class Position(Struct):
    """How far a run has come, and the best that it has done on dev."""

    fingerprint: str
    step: int = 0
    epoch: int = 0
    seconds: float = 0
    cpu_seconds: float = 0
    checked_step: int = 0
    check_seconds: float = 0
    best_step: int = 0
    threshold: float = 0
    scores: dict[str, float] = {}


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
    if run.start_from:
        raise InputError("the detector is always trained afresh, not from an earlier model")
    settings, device = choose(run), choose_device(run.device, run.threads)
    if not (run.minutes or run.epochs or run.steps):
        run = replace(run, epochs=settings.epochs)
    language.relations()  # a missing parser is named before a folder is made
    files.prepare(folder)

    torch.manual_seed(run.seed)
    trainer = new_trainer(settings, documents, schema, device)
    dev = first_tokens(dev, _DEV_TOKENS)
    loop = _Loop(trainer, documents, dev, folder, run, augment or augmentation(settings.noise, run.seed))
    for progress in loop:
        if report:
            report(progress)
    position = loop.position
    card = Card(
        kind=run.kind,
        preset=variant(settings),
        ontology=schema.to_ontology(),
        settings=msgspec.to_builtins(settings),
        decoding=msgspec.to_builtins(Decoding(list(trainer.reader.relations), position.threshold)),
        scores=position.scores,
        training={
            "documents": len(documents),
            "dev_documents": len(dev),
            "seed": run.seed,
            "steps": position.step,
            "best_step": position.best_step,
            "epochs": position.epoch,
            "seconds": round(position.seconds, 1),
            "cpu_seconds": round(position.cpu_seconds, 1),
            "device": device.type,
            "threads": torch.get_num_threads(),
        },
    )
    files.save_model(folder, card, loop.best, trainer.reader.vocabulary)
    return card


def new_trainer(
    settings: Settings, documents: Sequence[Document], schema: Schema, device: torch.device
) -> Trainer:
    vocabulary, table = starting_vectors(
        settings, {word for document in documents for word in document.words}
    )
    reader = Reader(vocabulary, language.relations(), schema)
    network = Network(settings, reader)
    network.words.load_state_dict({"weight": table})
    return Trainer(network.to(device), reader)


class _Loop:
    """Steps, with a check on dev and a checkpoint between epochs. The time of a run includes parsing."""

    def __init__(
        self,
        trainer: Trainer,
        documents: Sequence[Document],
        dev: Sequence[Document],
        folder: Path,
        run: Run,
        augment: Augment,
    ) -> None:
        self.trainer, self.documents, self.dev, self.run, self.augment = trainer, documents, dev, run, augment
        self.checkpoint = folder / files.CHECKPOINT
        given = (trainer.network.settings, list(trainer.reader.event_types), run.seed, [*documents, *dev])
        self.position = Position(hashlib.sha256(msgspec.json.encode(given)).hexdigest())
        self.best: dict[str, Tensor] = {}
        self._clean: dict[int, list[Example] | None] = dict.fromkeys(map(id, documents))
        if run.resume and self.checkpoint.exists():
            self._resume()

    def __iter__(self) -> Iterator[Progress]:
        position, run = self.position, self.run
        started, cpu_started = time.monotonic() - position.seconds, time.process_time() - position.cpu_seconds
        while True:
            # Seeded by the epoch, so that a resumed run draws what an unbroken one would.
            torch.manual_seed(run.seed * 1_000_003 + position.epoch)
            examples = self._examples(started + 60 * (run.minutes or inf) - position.check_seconds)
            batches = self.trainer.batches(examples, Random(f"{run.seed} {position.epoch}"))
            position.epoch += 1
            for done, batch in enumerate(batches, 1):
                loss, position.step = self.trainer.step(batch), position.step + 1
                fraction = max(
                    (time.monotonic() - started + position.check_seconds) / (60 * (run.minutes or inf)),
                    (position.epoch - 1 + done / len(batches)) / (run.epochs or inf),
                    position.step / (run.steps or inf),
                )
                due = done == len(batches) and position.step >= position.checked_step + _STEPS_BETWEEN_CHECKS
                scores = self._check() if due or fraction >= 1 else None
                position.seconds = time.monotonic() - started
                position.cpu_seconds = time.process_time() - cpu_started
                if scores and fraction < 1:
                    self._save()
                yield Progress(
                    min(fraction, 1), position.step, position.epoch, position.seconds, loss, scores
                )
                if fraction >= 1:
                    return

    def _examples(self, deadline: float) -> list[Example]:
        """An undamaged document is read only once. Reading ends early if the run's time does."""
        examples: list[Example] = []
        for document in self.augment(self.documents, self.position.epoch):
            read = self._clean.get(id(document)) or self.trainer.reader.examples(document)
            if id(document) in self._clean:
                self._clean[id(document)] = read
            examples += read
            if time.monotonic() > deadline:
                break
        return examples

    def _check(self) -> dict[str, float]:
        position, started = self.position, time.monotonic()
        threshold, scores = self.trainer.check(self.dev)
        if scores["TC"] >= position.scores.get("TC", 0):
            position.best_step, position.threshold, position.scores = position.step, threshold, scores
            self.best = self.trainer.weights()
        position.checked_step, position.check_seconds = position.step, time.monotonic() - started
        return scores

    def _save(self) -> None:
        position = torch.frombuffer(bytearray(msgspec.json.encode(self.position)), dtype=torch.uint8)
        parts = {"best": self.best, "weights": self.trainer.weights(), "moments": self.trainer.moments()}
        tensors = {f"{part}/{name}": tensor for part in parts for name, tensor in parts[part].items()}
        files.write_tensors(tensors | {"position": position}, self.checkpoint)

    def _resume(self) -> None:
        tensors = files.read_tensors(self.checkpoint)
        position = msgspec.json.decode(tensors.pop("position").numpy().tobytes(), type=Position)
        if position.fingerprint != self.position.fingerprint:
            raise InputError(
                f"{self.checkpoint} is from a run with other documents, schema, settings or seed"
            )
        self.best, weights, moments = (
            {key.removeprefix(part): tensor for key, tensor in tensors.items() if key.startswith(part)}
            for part in ("best/", "weights/", "moments/")
        )
        self.position = position
        self.trainer.restore(weights, moments)
