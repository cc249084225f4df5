"""The trigger detector's speed and accuracy on cancer-genetics.

The augmentation target and our Tables 3 and 4 take far longer, and are in `robustness_tables`.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from unittest.mock import patch

import torch

from benchmarks.corpus import CANCER, Corpus
from benchmarks.figures import Figures
from benchmarks.yardstick import acl_abstracts, load_yardstick, timed
from extraction.errors import Missing
from extraction.gcn.graph import Graph
from extraction.gcn.settings import KIND, Settings
from extraction.gcn.training import new_trainer
from extraction.noise import parser

_LITERAL_EVERY = 10


def run(shared: Path, figures: Figures) -> None:
    try:
        parser.relations()
    except Missing as lack:
        figures.unmeasured("the detector", str(lack))
        return
    speed(shared, figures)
    accuracy(shared, figures)


def speed(shared: Path, figures: Figures) -> None:
    figures.section(f"An epoch of {KIND} on {CANCER}, once parsed, {torch.get_num_threads()} threads")
    corpus = Corpus.read(shared, CANCER)
    trainer = new_trainer(Settings(), corpus.train, corpus.schema, torch.device("cpu"))
    figures.note("parsing", timed(partial(trainer.batches, corpus.train, Random(0))), "s")
    yardstick = load_yardstick()
    unit = median(min(yardstick(abstract) for _ in range(2)) for abstract in acl_abstracts(shared))
    figures.note("E", 1000 * unit, "ms")

    batches = sorted(trainer.batches(corpus.train, Random(0)), key=lambda batch: len(batch[-1].triggers))
    fast = sum(timed(partial(trainer.step, batch, 0.5)) for batch in batches)
    figures.note("an epoch", fast, "s")
    figures.at_most("an epoch, in E", fast / unit, 100, "E")
    sample = batches[_LITERAL_EVERY // 2 :: _LITERAL_EVERY]
    with patch.object(Graph, "forward", Graph.literal):
        literal = (
            sum(timed(partial(trainer.step, batch, 0.5)) for batch in sample) * len(batches) / len(sample)
        )
    figures.note(
        f"an epoch of the literal form, from every {_LITERAL_EVERY}th batch by length", literal / unit, "E"
    )


def accuracy(shared: Path, figures: Figures) -> None:
    options = ["--model", KIND, "--minutes", "4.5", "--epochs", "15"]
    figures.section(f"sciannot train {' '.join(options)}")
    data = shared / "data" / CANCER
    inputs = [data / "train.json", "--dev", data / "dev.json", "--schema", data / "ontology.json"]
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        command = [sys.executable, "-m", "sciannot.cli", "train", *map(str, inputs), "-o", folder, *options]
        subprocess.run(command, check=True, stdout=sys.stderr)
        figures.at_most("the whole command", time.monotonic() - started, 300, "s")
        figures.at_least("TC on test", Corpus.read(shared, CANCER).on_test(Path(folder))["TC"].f1, 70)
