"""EXCEEDS' presets on a CUDA GPU: the first epoch of `cancer-genetics`, and then its test abstracts."""

import tempfile
from functools import partial
from itertools import pairwise
from pathlib import Path

import torch

from benchmarks.figures import Figures
from benchmarks.yardstick import timed
from extraction import models
from extraction.events import Document
from extraction.exceeds.settings import PRESETS
from extraction.formats.scievents import read_documents, read_schema


def run(shared: Path, figures: Figures) -> None:
    if not torch.cuda.is_available():
        figures.unmeasured("the presets on a GPU", "no CUDA GPU is visible")
        return
    for preset in PRESETS:
        with tempfile.TemporaryDirectory() as folder:
            measure(shared / "data" / "cancer-genetics", preset, Path(folder), figures)


def measure(data: Path, preset: str, folder: Path, figures: Figures) -> None:
    figures.section(f"{preset} on {torch.cuda.get_device_name()}, torch {torch.__version__}")
    train, dev, test = (read_documents(data / f"{split}.json") for split in ("train", "dev", "test"))
    torch.cuda.reset_peak_memory_stats()
    steps: list[models.Progress] = []
    schema = read_schema(data / "ontology.json")
    models.train(train, dev[:1], schema, folder, models.Run(preset=preset, epochs=1), steps.append)
    # A check on dev counts in its own step, and its checkpoint in the next.
    plain = [b.seconds - a.seconds for a, b in pairwise(steps) if not (a.scores or b.scores)]
    figures.note(
        f"an epoch of {len(steps)} steps, without its checks", sum(plain) / len(plain) * len(steps), "s"
    )
    figures.note("peak memory on the GPU", torch.cuda.max_memory_allocated() / 1e9, "GB")
    figures.note("text to events, by default", _predicting(models.load_model(folder), test), "ms")


def _predicting(model: models.Model, documents: list[Document]) -> float:
    model.predict(documents[:1])
    return 1000 * timed(partial(model.predict, [document.text for document in documents])) / len(documents)
