"""Our Tables 3 and 4, and what augmentation gains. The first run takes about an hour of one core.

For some parts only: `python -m benchmarks.robustness_tables SHARED PART...`.
"""

import sys
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.corpus import CANCER, Corpus
from benchmarks.figures import Figures
from extraction.gcn.settings import KIND, PRESETS
from extraction.models import load_model
from extraction.robustness.evaluation import evaluate
from extraction.robustness.report import Report

NOISE, EPOCHS, SEEDS = 0.5, 10, 3


def _detector(corpus: Corpus, preset: str = KIND, seed: int = 0, noise: float = 0) -> Path:
    run = {"kind": KIND, "preset": preset, "seed": seed, "epochs": EPOCHS, "settings": {"noise": noise}}
    return corpus.trained(f"{preset}-{seed}-{noise}", corpus.train, corpus.dev, **run)


def table_3(shared: Path, figures: Figures) -> None:
    figures.section(f"Table 3: TC on {CANCER}/test.json after {EPOCHS} epochs, over {SEEDS} seeds")
    corpus = Corpus.read(shared, CANCER)
    for preset in PRESETS:
        scores = [corpus.on_test(_detector(corpus, preset, seed))["TC"].rates() for seed in range(SEEDS)]
        for rate in scores[0]:
            values = [rates[rate] for rates in scores]
            figures.note(f"{preset}, {rate}", f"{fmean(values):.1f} ± {stdev(values):.1f}")


def phee(shared: Path, figures: Figures) -> None:
    figures.section(f"The detector on phee/test.json after {EPOCHS} epochs")
    corpus = Corpus.read(shared, "phee")
    for rate, value in corpus.on_test(_detector(corpus))["TC"].rates().items():
        figures.note(f"TC {rate}", value)


def detector(shared: Path, figures: Figures) -> None:
    figures.section(f"Table 4: {KIND} on {CANCER}/test.json")
    corpus = Corpus.read(shared, CANCER)
    report = _table_4(corpus, _detector(corpus), _detector(corpus, noise=NOISE), SEEDS, figures)
    print(report.table("TC").text())


def exceeds(shared: Path, figures: Figures) -> None:
    figures.section(f"Table 4: EXCEEDS on {CANCER}/test.json")
    corpus = Corpus.read(shared, CANCER)
    augmented = corpus.exceeds("augmented", corpus.train, noise=NOISE)
    report = _table_4(corpus, corpus.folder(len(corpus.train)), augmented, 2, figures)
    print(report.table("TC").text(), report.table("AC").text(), sep="\n")
    clean, typos = (report.json()["augmented"][key]["TC"]["f1"] for key in ("original", "typos"))
    figures.at_least("clean TC, with augmentation", clean, 76)
    figures.at_most("share of TC lost to Typos, with augmentation", 100 * (1 - typos / clean), 12.5, "%")


def _table_4(corpus: Corpus, plain: Path, augmented: Path, seeds: int, figures: Figures) -> Report:
    pair = {"plain": load_model(plain, threads=1), "augmented": load_model(augmented, threads=1)}
    for name, model in pair.items():
        figures.note(f"{name}: TC and AC on dev", "{TC} {AC}".format(**model.card.scores))
        figures.note(f"{name}: CPU time of training", model.card.training["cpu_seconds"], "s")
    report = evaluate(pair, corpus.test, seeds=seeds)
    for row in report.rows:
        if row.skipped:
            figures.unmeasured(row.title, row.skipped)
    return report


PARTS = {part.__name__: part for part in (table_3, phee, detector, exceeds)}


def run(shared: Path, figures: Figures) -> None:
    for part in PARTS.values():
        part(shared, figures)


if __name__ == "__main__":
    for chosen in sys.argv[2:]:
        PARTS[chosen](Path(sys.argv[1]), Figures())
