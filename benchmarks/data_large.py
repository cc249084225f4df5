"""How import, export, statistics and search grow from 25,000 documents to 250,000. It needs 10 GB of disk."""

from pathlib import Path

from benchmarks.data_corpus import annotated
from benchmarks.data_server import measure_size
from benchmarks.figures import Figures


def run(shared: Path, figures: Figures) -> None:
    documents = annotated(shared)
    small, large = (measure_size(documents, count, figures) for count in (25_000, 250_000))
    figures.section("Growth for ten times the documents")
    for name, seconds in large.items():
        figures.at_most(f"{name}: {small[name]:.3g} s to {seconds:.3g} s", seconds / small[name], 10, "times")
