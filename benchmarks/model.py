"""EXCEEDS' speed and memory, in multiples of E: a bare float32 pass of roberta-base over the same abstract.

The models are trained briefly on the demo corpus, so that there are real events to decode. The accuracy
runs take far longer and are in `model_accuracy`.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import torch
from msgspec.structs import replace

from benchmarks.figures import Figures
from benchmarks.yardstick import acl_abstracts, load_yardstick, timed
from extraction import models
from extraction.events import SCIEVENTS, Document, score
from extraction.exceeds.calibration import Decoding
from extraction.exceeds.decoding import decode
from extraction.exceeds.extractor import Extractor
from extraction.exceeds.grid import Grid
from extraction.exceeds.labels import Labels
from extraction.exceeds.settings import PRESETS
from extraction.exceeds.trainer import Trainer
from extraction.formats.scievents import read_documents, read_schema, write_documents
from extraction.learning.encoders import pretrained_encoder
from extraction.learning.hardware import quick_precisions
from sciannot.demo.corpus import demo_documents

TARGETS = {"fast": (0.4, 1.6), "accurate": (1.0, 5.0)}
STEPS = {"fast": 150, "accurate": 40}


def run(shared: Path, figures: Figures) -> None:
    _grid(shared, figures)
    abstracts = acl_abstracts(shared)
    demo = [document for document in demo_documents() if document.events]
    labelled = _labelled(abstracts, demo)
    yardstick = load_yardstick()
    with tempfile.TemporaryDirectory() as name:
        figures.section("Memory")
        figures.at_most(
            "peak of `sciannot train`, fast", _training_peak(labelled, Path(name), "--steps", "40"), 1.2, "GB"
        )
        for preset, (predicting, stepping) in TARGETS.items():
            figures.section(f"{preset}, {PRESETS[preset].encoder}, {torch.get_num_threads()} threads")
            folder = Path(name, preset)
            models.train(
                demo[5:], demo[:5], SCIEVENTS, folder, models.Run(preset=preset, steps=STEPS[preset])
            )
            model = models.load_model(folder, device="cpu")
            figures.note("precision chosen on dev", model.card.decoding["precision"])
            found = model.predict([abstract.text for abstract in demo[:5]])
            figures.note("events found in an abstract", median(len(document.events) for document in found))

            calls = [partial(model.predict, [abstract.text]) for abstract in abstracts]
            ratio, unit = _against(calls, [[abstract] for abstract in abstracts], yardstick, rounds=3)
            figures.note("E", 1000 * unit, "ms")
            figures.at_most(f"text to events, {preset}", ratio, predicting, "E")
            for precision in quick_precisions(torch.device("cpu")):
                model = models.load_model(folder, device="cpu", precision=precision)
                calls = [partial(model.predict, [abstract.text]) for abstract in abstracts[:3]]
                ratio, _ = _against(calls, [[abstract] for abstract in abstracts[:3]], yardstick, rounds=2)
                figures.note(f"the same in {precision}", ratio, "E")
            figures.at_most(
                f"a training step per abstract, {preset}", _step(preset, labelled, yardstick), stepping, "E"
            )
            _long_documents(abstracts, folder, figures)
    _paper(labelled, figures)


def _grid(shared: Path, figures: Figures) -> None:
    figures.section("Gold, encoded on the grid and decoded")
    for corpus in ("cancer-genetics", "phee"):
        schema = read_schema(shared / "data" / corpus / "ontology.json")
        documents = read_documents(shared / "data" / corpus / "test.json")
        labels, decoding = Labels(schema), Decoding()
        grids = [Grid(document.events, labels, 0, len(document.tokens)) for document in documents]
        decoded = [
            decoding.select(decoding.events(decode(g.chains(), g.links, labels)), schema) for g in grids
        ]
        figures.at_least(f"AC, {corpus}", score([d.events for d in documents], decoded)["AC"].f1, 98.5)


def _labelled(abstracts: Sequence[Document], demo: Sequence[Document]) -> list[Document]:
    """ACL abstracts have no labels, so each borrows those of a demo abstract that is no longer."""
    shortest = min(len(abstract.tokens) for abstract in abstracts)
    lenders = sorted((d for d in demo if len(d.tokens) <= shortest), key=lambda d: -len(d.events))
    return [replace(abstract, events=d.events) for abstract, d in zip(abstracts, lenders, strict=False)]


def _against(
    calls: Sequence[Callable[[], Any]],
    groups: Sequence[Sequence[Document]],
    yardstick: Callable[[Document], float],
    rounds: int,
) -> tuple[float, float]:
    """The calls' time over that of the yardstick on their abstracts, and E. Each is its best of `rounds`."""
    ours, theirs = [], []
    for call, group in zip(calls, groups, strict=True):
        pairs = [(timed(call), sum(map(yardstick, group))) for _ in range(rounds)]
        ours.append(min(own for own, _ in pairs))
        theirs.append(min(other for _, other in pairs))
    return sum(ours) / sum(theirs), sum(theirs) / sum(map(len, groups))


def _step(preset: str, labelled: Sequence[Document], yardstick: Callable[[Document], float]) -> float:
    """Whole epochs: reading, batching, labelling the grid, both passes and the optimiser."""
    settings = PRESETS[preset]
    encoder, tokenizer = pretrained_encoder(settings.encoder)
    trainer = Trainer(Extractor(encoder, tokenizer, settings, SCIEVENTS, True, torch.device("cpu")))
    trainer.start_biases(trainer.batches(labelled, Random(0)))

    def epoch() -> None:
        for batch in trainer.batches(labelled, Random()):
            trainer.step(batch, 0.5)

    return _against([epoch], [labelled], yardstick, rounds=3)[0]


def _training_peak(labelled: Sequence[Document], folder: Path, *options: str) -> float:
    source = folder / "train.json"
    write_documents(labelled, source)
    return _peak_memory("train", source, "--dev", source, "-o", folder / "memory", *options)


def _long_documents(abstracts: Sequence[Document], model: Path, figures: Figures) -> None:
    tokens = [token for abstract in abstracts for token in abstract.tokens]
    source, output = model.with_name("long.json"), model.with_name("found.json")
    for length in (500, 2500, 5000):
        write_documents([Document.from_tokens("long", list(islice(cycle(tokens), length)))], source)
        figures.note(
            f"peak of `sciannot predict`, {length:,} tokens",
            _peak_memory("predict", model, source, "-o", output),
            "GB",
        )


def _paper(labelled: Sequence[Document], figures: Figures) -> None:
    figures.section("paper, at its full sizes")
    with tempfile.TemporaryDirectory() as name:
        peak = _training_peak(labelled[:1], Path(name), "--preset", "paper", "--steps", "2")
        figures.note("peak of `sciannot train`", peak, "GB")
        figures.note(
            "two steps, each with a check on its abstract",
            models.read_card(Path(name, "memory")).training["seconds"],
            "s",
        )


def _peak_memory(*command: object) -> float:
    # A child of this process would start with this process's peak, so a small one stands between.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    arguments = [sys.executable, "-c", measure, sys.executable, "-m", "sciannot.cli", *map(str, command)]
    result = subprocess.run(
        arguments, check=True, capture_output=True, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    )
    return int(result.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e9
