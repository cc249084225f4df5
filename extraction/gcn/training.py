"""A training run of the detector, from documents to a model's folder."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import Document, Schema
from extraction.gcn.network import Network
from extraction.gcn.predictor import Decoding
from extraction.gcn.sentences import Reader
from extraction.gcn.settings import Settings, choose, variant
from extraction.gcn.trainer import Trainer
from extraction.gcn.vectors import starting_vectors
from extraction.learning import folder as files
from extraction.learning.dev import first_tokens, with_dev
from extraction.learning.hardware import choose_device
from extraction.learning.loop import Loop
from extraction.models import Augment, Card, Report, Run
from extraction.noise import augmentation, language

_DEV_TOKENS = 12_000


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
    if run.start_from:
        raise InputError("the detector is always trained afresh, not from an earlier model")
    settings, device = choose(run), choose_device(run.device, run.threads)
    if not (run.minutes or run.epochs or run.steps):
        run = replace(run, epochs=settings.epochs)
    language.relations()  # a missing parser is named before a folder is made
    files.prepare(folder)

    torch.manual_seed(run.seed)
    trainer = new_trainer(settings, documents, schema, device)
    loop = Loop(trainer, documents, dev, folder, run, augment or augmentation(settings.noise, run.seed))
    weights = loop.finish(report)
    trainer.network.load_state_dict(weights)
    dev = first_tokens(dev, _DEV_TOKENS)
    threshold, scores = trainer.tune(dev, list(map(trainer.find, dev)))
    card = Card(
        kind=run.kind,
        preset=variant(settings),
        ontology=schema.to_ontology(),
        settings=msgspec.to_builtins(settings),
        decoding=msgspec.to_builtins(Decoding(list(trainer.reader.relations), threshold)),
        scores=scores,
        training=loop.record(device) | {"dev_documents": len(dev)},
    )
    files.save_model(folder, card, weights, trainer.reader.vocabulary)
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
    network.start_biases(np.concatenate([reader.triggers(document) for document in documents]))
    return Trainer(network.to(device), reader, documents)
