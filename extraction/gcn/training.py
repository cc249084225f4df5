"""A training run of the detector, from documents to a model's folder."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from msgspec.structs import replace

from extraction.events import Document, Schema
from extraction.gcn.network import Network
from extraction.gcn.predictor import Decoding
from extraction.gcn.sentences import Reader
from extraction.gcn.settings import Settings, choose
from extraction.gcn.trainer import Trainer
from extraction.gcn.vectors import starting_vectors
from extraction.learning import folder as files
from extraction.learning.dev import first_tokens
from extraction.learning.hardware import choose_device, explaining_full_gpu
from extraction.learning.loop import Loop
from extraction.models import Card, OnProgress, Run
from extraction.noise import parser

_DEV_TOKENS = 12_000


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
    preset, settings = choose(run)
    if not run.has_limit:
        run = replace(run, epochs=settings.epochs)
    parser.relations()  # a missing parser is named before a folder is made
    files.prepare(folder)

    torch.manual_seed(run.seed)
    trainer = new_trainer(settings, documents, schema, device)
    loop = Loop(trainer, documents, dev, folder, run)
    weights = loop.finish(report)
    trainer.network.load_state_dict(weights)
    dev = first_tokens(dev, _DEV_TOKENS)
    threshold, scores = trainer.tune(dev, list(map(trainer.find, dev)))
    card = Card(
        kind=run.kind,
        preset=preset,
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
    reader = Reader(vocabulary, parser.relations(), schema)
    network = Network(settings, reader)
    network.words.load_state_dict({"weight": table})
    network.start_biases(np.concatenate([reader.triggers(document) for document in documents]))
    return Trainer(network.to(device), reader, documents)
