"""The public corpora, and models trained on them. Each is trained once, on one thread, and kept in a cache."""

import os
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from extraction import models
from extraction.events import Document, Schema, Score, score
from extraction.formats.scievents import read_documents, read_schema

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sciannot" / "benchmark-models"
CANCER = "cancer-genetics"

# Steps by the number of training documents. All are shorter than a run of the product, so that the whole
# curve takes about half an hour of one core. A document of phee is one sentence.
STEPS = {
    CANCER: {25: 300, 50: 400, 100: 700, 270: 2100},
    "phee": {25: 150, 50: 150, 100: 200, 270: 250},
}
MOST_DEV = 200
# Checks on dev would otherwise take longer than the short runs.
_SHORT_RUN, _CHECKED_ON = 1000, {CANCER: 10, "phee": 60}


@dataclass
class Corpus:
    name: str
    schema: Schema
    train: list[Document]
    """In a fixed random order, so that each point of a curve adds to the one before."""
    dev: list[Document]
    test: list[Document]

    @classmethod
    def read(cls, shared: Path, name: str) -> Corpus:
        folder = shared / "data" / name
        train, dev, test = (read_documents(folder / f"{split}.json") for split in ("train", "dev", "test"))
        random.Random(0).shuffle(train)
        return cls(name, read_schema(folder / "ontology.json"), train, dev[:MOST_DEV], test)

    def folder(self, size: int) -> Path:
        """EXCEEDS, of the first `size` training documents."""
        return self.exceeds(str(size), self.train[:size])

    def exceeds(self, label: str, documents: Sequence[Document], seed: int = 0, noise: float = 0) -> Path:
        steps = STEPS[self.name][len(documents)]
        dev = self.dev[: _CHECKED_ON[self.name]] if steps < _SHORT_RUN else self.dev
        return self.trained(
            label, documents, dev, preset="fast", steps=steps, seed=seed, settings={"noise": noise}
        )

    def trained(self, label: str, documents: Sequence[Document], dev: Sequence[Document], **run: Any) -> Path:
        folder = CACHE / f"{self.name}-{label}"
        if not (folder / models.CARD).exists():
            print(f"Training {folder}.", file=sys.stderr)
            models.train(documents, dev, self.schema, folder, models.Run(threads=1, resume=True, **run))
        return folder

    def on_test(self, folder: Path) -> dict[str, Score]:
        predicted = models.load_model(folder, threads=1).predict(self.test)
        return score([document.events for document in self.test], [document.events for document in predicted])
