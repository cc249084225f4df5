"""The models that the assist benchmarks use. Each is trained once, on one thread, and kept in a cache."""

import os
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from extraction import models
from extraction.events import Document, Schema
from extraction.formats.scievents import read_documents, read_schema

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sciannot" / "assist"

# Steps by the number of training documents. All are shorter than a run of the product, so that the whole
# curve takes about twenty minutes of one core. A document of phee is one sentence.
STEPS = {
    "cancer-genetics": {25: 300, 50: 400, 100: 600, 270: 840},
    "phee": {25: 150, 50: 150, 100: 200, 270: 250, 2898: 800},
}
MOST_DEV = 200
# Checks on dev would otherwise take longer than such short runs.
CHECKED_ON = {"cancer-genetics": 10, "phee": 60}


@dataclass
class Corpus:
    name: str
    schema: Schema
    train: list[Document]
    """In a fixed random order, so that each point of a curve adds to the one before."""
    dev: list[Document]
    test: list[Document]

    @classmethod
    def read(cls, shared: Path, name: str) -> "Corpus":
        folder = shared / "data" / name
        train, dev, test = (read_documents(folder / f"{split}.json") for split in ("train", "dev", "test"))
        random.Random(0).shuffle(train)
        return cls(name, read_schema(folder / "ontology.json"), train, dev[:MOST_DEV], test)

    def folder(self, size: int) -> Path:
        """The model of the first `size` training documents."""
        return self.trained(str(size), self.train[:size])

    def trained(self, label: str, documents: Sequence[Document], seed: int = 0) -> Path:
        folder = CACHE / f"{self.name}-{label}"
        if not (folder / models.CARD).exists():
            steps = STEPS[self.name][len(documents)]
            print(f"Training {folder} for {steps} steps.", file=sys.stderr)
            run = models.Run(preset="fast", steps=steps, seed=seed, threads=1, resume=True)
            models.train(documents, self.dev[: CHECKED_ON[self.name]], self.schema, folder, run)
        return folder
