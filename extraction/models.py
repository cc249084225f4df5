"""What every kind of model offers: training, a folder with a card, and prediction.

Nothing here imports torch, so the web process may read cards and plan runs. A new kind of model is a
package named in KINDS, with `settings.choose`, `settings.estimate_minutes`, `training.train` and `predictor.load`.
"""

import gc
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from math import inf
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import Document, Event, Nugget, Schema
from extraction.identity import record_seen, seen_by, text_hash
from extraction.learning.dev import with_dev

KINDS = {"exceeds": "extraction.exceeds", "a-mdl-eegcn": "extraction.gcn"}
CARD, WEIGHTS, CHECKPOINT = "model.json", "weights.safetensors", "checkpoint.safetensors"
FORMAT = 1


class Run(Struct, frozen=True, kw_only=True):
    """How to train. The first of `minutes`, `epochs` and `steps` to run out ends the run.

    With none of them the preset's epochs apply. A run without `minutes` is repeatable for a seed.
    """

    kind: str = "exceeds"
    preset: str | None = None
    encoder: str | None = None
    settings: dict[str, Any] = {}
    """Changes to the preset, such as {"biaffine": 0}."""
    minutes: float | None = None
    epochs: int | None = None
    steps: int | None = None
    seed: int = 0
    threads: int | None = None
    device: str | None = None
    start_from: Path | None = None
    """An earlier model, whose encoder, sizes and weights are taken over."""
    resume: bool = False
    """Go on from the folder's checkpoint, if it has one."""

    @property
    def has_limit(self) -> bool:
        return bool(self.minutes or self.epochs or self.steps)


class Progress(Struct, frozen=True):
    """Sent after every step. An exception raised by the receiver stops the run and keeps its checkpoint."""

    fraction: float
    step: int
    epoch: int
    seconds: float
    loss: float
    scores: dict[str, float] | None = None
    """F1 on dev by metric, on the steps that end with a check."""


OnProgress = Callable[[Progress], None]


class Card(Struct, frozen=True, kw_only=True):
    """A model folder's `model.json`."""

    format: int = FORMAT
    kind: str
    preset: str
    ontology: dict[str, Any]
    settings: dict[str, Any]
    decoding: dict[str, Any]
    """What the kind tuned on dev."""
    scores: dict[str, float]
    """F1 on dev by metric."""
    training: dict[str, Any]

    @property
    def schema(self) -> Schema:
        return Schema.from_ontology(self.ontology)


class Analysis(Struct, frozen=True):
    events: tuple[Event, ...]
    uncertainty: float
    """From 0 to 1: the share of its work on this document that the model expects to be wrong."""
    embedding: list[float]
    """Of unit length, so that a dot product is a cosine."""


class Model(ABC):
    """A trained model. Threads may share one."""

    def __init__(self, card: Card) -> None:
        self.card = card
        self.schema = card.schema

    def predict(self, texts: Iterable[str | Document], threshold: float | None = None) -> list[Document]:
        """Each text or document with the predicted events in place of its own.

        Events and arguments whose confidence is below `threshold` are left out. Without one, the
        thresholds that gave the best F1 on dev apply.
        """
        if isinstance(texts, str):
            raise TypeError("predict takes a list of texts, not one text")
        check_threshold(threshold)
        documents = (
            Document.from_text(str(number), text) if isinstance(text, str) else text
            for number, text in enumerate(texts, 1)
        )
        return [replace(document, events=self.analyse(document, threshold).events) for document in documents]

    @abstractmethod
    def analyse(self, document: Document, threshold: float | None = None) -> Analysis:
        """One document's events, which are valid under the schema and have ids and confidences."""

    def complete(self, document: Document, trigger: Nugget, known: Sequence[Event] = ()) -> list[Event]:
        """One event for each type that `trigger` may have, the likeliest first.

        Its arguments are candidates, the likeliest first, and their confidences take the event as
        given. The `known` events are offered as sub-events. A kind that cannot tell gives none.
        """
        return []

    def rate(self, document: Document, events: Sequence[Event]) -> tuple[Event, ...]:
        """The same events with the model's own probabilities, however small, as their confidences.

        An argument's takes its event as given. It is None where the model cannot tell: for a label that it
        never learnt, or words that it does not read together.
        """
        return tuple(events)


def train(
    documents: Sequence[Document],
    dev: Sequence[Document],
    schema: Schema,
    folder: Path,
    run: Run | None = None,
    report: OnProgress | None = None,
) -> Card:
    """Train a model into `folder`. Without `dev` documents, some are borrowed from `documents`."""
    run = run or Run()
    check_run(run, folder)
    inherited = seen_by(run.start_from) if run.start_from else []
    learnt, checked = with_dev(documents, dev, schema)
    card = _part(run.kind, "training").train(learnt, checked, schema, folder, run, report)
    record_seen(folder, [*inherited, *(text_hash(document.text) for document in documents)])
    return card


def check_run(run: Run, folder: Path) -> None:
    """Refuse wrong settings, and a folder in which the model would replace anything but a model."""
    if not all(0 < limit < inf for limit in (run.minutes, run.epochs, run.steps) if limit is not None):
        raise InputError("minutes, epochs and steps must be numbers above 0")
    _check_device(run.device)
    _part(run.kind, "settings").choose(run)
    names = {path.name for path in folder.glob("[!.]*")}
    if names and names.isdisjoint({WEIGHTS, CHECKPOINT}):
        raise InputError(f"{folder} holds files that are no model; name a new or empty folder")


def estimate_minutes(tokens: int, run: Run, cores: int) -> float:
    """Roughly how long `run` takes on a CPU, for training documents of so many tokens in all."""
    return _part(run.kind, "settings").estimate_minutes(tokens, run, cores)


Precision = Literal["int8", "bfloat16", "float32"]


def load_model(
    folder: Path, threads: int | None = None, device: str | None = None, precision: Precision | None = None
) -> Model:
    """Open a model. By default it runs at the lowest precision that passed its check on dev."""
    card = read_card(folder)
    _check_device(device)
    load = _part(card.kind, "predictor").load
    try:
        return load(folder, card, threads, device, precision)
    except (msgspec.ValidationError, KeyError, RuntimeError) as error:
        raise InputError(f"{folder} is damaged: its weights and settings do not fit together") from error


def read_card(folder: Path) -> Card:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a trained model: there is no such folder")
    if not (folder / CARD).is_file():
        raise InputError(f"{folder} is not a trained model: it has no {CARD}")
    try:
        card = msgspec.json.decode((folder / CARD).read_bytes(), type=Card)
        Schema.from_ontology(card.ontology)
    except (msgspec.DecodeError, InputError) as error:
        raise InputError(f"{folder / CARD} is damaged: {error}") from error
    if card.format != FORMAT:
        raise InputError(f"{folder} holds a model of format {card.format}; this version reads {FORMAT}")
    return card


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be from 0 to 1, not {threshold}")


def _check_device(name: str | None) -> None:
    if name and not re.fullmatch(r"(cpu|cuda|mps|xpu)(:\d+)?", name):
        raise InputError(f"the device {name} cannot be used: name one such as cpu, cuda or cuda:1")


def _part(kind: str, module: str) -> Any:
    if kind not in KINDS:
        raise InputError(f"there is no kind of model called {kind}; the kinds are {', '.join(KINDS)}")
    # torch and transformers make many lasting objects, which the collector would search again and again.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return import_module(f"{KINDS[kind]}.{module}")
    finally:
        if collecting:
            gc.enable()
