"""A training run, from documents to a model's folder."""

from collections.abc import Sequence
from math import inf
from pathlib import Path
from random import Random

import msgspec
import torch
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import Document, Schema
from extraction.exceeds import tuning
from extraction.exceeds.extractor import Extractor
from extraction.exceeds.settings import MIN_STEPS, choose
from extraction.exceeds.trainer import Trainer
from extraction.exceeds.windows import needed_window
from extraction.learning import folder as files
from extraction.learning.dev import first_tokens, within
from extraction.learning.encoders import pretrained_encoder, saved_encoder
from extraction.learning.hardware import choose_device, explaining_full_gpu
from extraction.learning.loop import Loop
from extraction.models import WEIGHTS, Card, OnProgress, Run, read_card

_TUNING_TOKENS = 40_000
_TUNING_SECONDS, _TUNING_SHARE = 12, 0.01
"""Under a time budget, tuning reads dev for these seconds and this share of the budget, at each precision."""
_SAMPLING_SECONDS = 5
"""Under a time budget, the biases start from as many documents as are read in this time."""
_LABELLED = ("tagger.", "event_type.", "_bias", "reach", ".output.", ".biaffine.weight")
"""Parts of the names of the weights that belong to one schema's labels."""


@explaining_full_gpu()
def train(
    documents: Sequence[Document],
    dev: Sequence[Document],
    schema: Schema,
    folder: Path,
    run: Run,
    report: OnProgress | None,
) -> Card:
    device = choose_device(run.device, run.threads)
    preset, settings = choose(run, device.type == "cuda")
    settings = replace(settings, window=settings.window or needed_window(documents))
    files.prepare(folder)

    torch.manual_seed(run.seed)
    encoder, tokenizer = (
        saved_encoder(run.start_from) if run.start_from else pretrained_encoder(settings.encoder)
    )
    cased = any(document.text != document.text.lower() for document in documents)
    trainer = Trainer(Extractor(encoder, tokenizer, settings, schema, cased, device))
    first_epoch = trainer.batches(
        within(documents, _SAMPLING_SECONDS if run.minutes else inf), Random(run.seed)
    )
    trainer.start_biases(first_epoch[:300])
    if run.start_from:
        _take_over(trainer, run.start_from, read_card(run.start_from).schema.same_rules(schema))
    if not run.has_limit:
        run = replace(run, epochs=max(settings.epochs, MIN_STEPS // len(first_epoch)))

    steps = replace(run, minutes=run.minutes and run.minutes * (1 - 3 * _TUNING_SHARE))
    loop = Loop(trainer, documents, dev, folder, steps)
    trainer.network.load_state_dict(loop.finish(report), strict=False)
    trainer.optimizer.state.clear()

    seconds = _TUNING_SECONDS + _TUNING_SHARE * 60 * (run.minutes or inf)
    tuned = tuning.tune(trainer.extractor, first_tokens(dev, _TUNING_TOKENS), seconds)
    card = Card(
        kind=run.kind,
        preset=preset,
        ontology=schema.to_ontology(),
        settings=msgspec.to_builtins(settings),
        decoding=msgspec.to_builtins(tuned.decoding),
        scores=tuned.scores,
        training=loop.record(device) | {"cased": cased} | tuned.record,
    )
    files.save_model(folder, card, trainer.network.state_dict() | tuned.peaks, encoder.config, tokenizer)
    return card


def _take_over(trainer: Trainer, folder: Path, same_labels: bool) -> None:
    tensors = files.read_tensors(folder / WEIGHTS)
    names = [
        name
        for name in trainer.network.state_dict()
        if same_labels or name.startswith("encoder.") or not any(part in name for part in _LABELLED)
    ]
    try:
        trainer.network.load_state_dict({name: tensors[name] for name in names}, strict=False)
    except (KeyError, RuntimeError) as error:
        raise InputError(f"{folder}: the weights do not fit the model's settings") from error
