"""The simulated annotator's actions as the training set grows. The first run trains eight models."""

from pathlib import Path

from benchmarks.assist_simulation import report_actions
from benchmarks.corpus import STEPS, Corpus
from benchmarks.figures import Figures


def run(shared: Path, figures: Figures) -> None:
    for name, sizes in STEPS.items():
        figures.section(
            f"A simulated annotator, who knows the answers to {name}/test.json and does no reading"
        )
        report_actions(Corpus.read(shared, name), list(sizes), figures)
