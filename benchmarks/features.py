"""Every feature through every interface, on a small and a large project of a corpus that nothing was tuned to."""

import json
import tempfile
from pathlib import Path

from msgspec.structs import replace

import extraction
from benchmarks.corpus import CANCER, Corpus
from benchmarks.data_corpus import copies
from benchmarks.features_tour import Stopwatch, Tour
from benchmarks.figures import Figures
from extraction.events import Document, score
from extraction.formats.reading import read
from extraction.formats.scievents import write_documents
from tests.product import Product

SIZES = {20: 10, 10_000: 50}
"""Documents in train, and in each of dev, test and the queue, which a model has to read."""
START_MS = 500
LONG_COMMANDS = ("sciannot train", "sciannot predict", "sciannot robustness", "sciannot restore")
"""Their whole time says nothing of their start: they load a model, or build a database."""


def run(shared: Path, figures: Figures) -> None:
    corpus = Corpus.read(shared, CANCER)
    model = corpus.folder(25)
    few, many = SIZES
    small, large = (_measure(corpus, model, size) for size in SIZES)
    figures.section(f"Milliseconds with {few} and with {many:,} documents, the slowest first")
    for name in sorted(large, key=lambda name: -large[name]):
        figures.note(name, f"{1000 * small[name]:,.0f}; {1000 * large[name]:,.0f}")
    figures.section(f"The other commands, from start to end, with {few} documents")
    for name, seconds in small.items():
        if name.startswith("sciannot") and not name.startswith(LONG_COMMANDS):
            figures.at_most(name, 1000 * seconds, START_MS, "ms")


def _measure(corpus: Corpus, model: Path, size: int) -> dict[str, float]:
    watch = Stopwatch()
    with tempfile.TemporaryDirectory(prefix="sciannot-bench-") as name:
        folder, queued = Path(name), SIZES[size]
        texts = [replace(document, events=()) for document in copies(corpus.train, queued, size)]
        write_documents(copies(corpus.train, size), folder / "train.json")
        write_documents(corpus.dev[:queued], folder / "dev.json")
        write_documents(corpus.test[:queued], folder / "test.json")
        (folder / "ontology.json").write_text(json.dumps(corpus.schema.to_ontology()))
        lines = (json.dumps({"id": text.doc_id, "abstract": text.text}) + "\n" for text in texts)
        (folder / "texts.jsonl").write_text("".join(lines))
        _python(watch, folder, model, texts)
        Tour(Product(name), watch, model, corpus.train, queued).go()
    return watch.seconds


def _python(watch: Stopwatch, folder: Path, model: Path, texts: list[Document]) -> None:
    documents = watch.once("Python: read", lambda: read([folder / "train.json"]).documents())
    events = [document.events for document in documents]
    watch.once("Python: score", lambda: score(events, events))
    loaded = watch.once("Python: load_model", lambda: extraction.load_model(model))
    watch.once("Python: predict", lambda: loaded.predict([text.text for text in texts]))
