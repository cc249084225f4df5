"""Uncertainty with diversity against random order: which next 25 documents teach a model more?"""

import random
from pathlib import Path
from statistics import fmean

from benchmarks.corpus import Corpus
from benchmarks.figures import Figures
from extraction.assistance.ordering import most_instructive
from extraction.models import load_model

FIRST, SEEDS = 25, 2


def run(shared: Path, figures: Figures) -> None:
    corpus = Corpus.read(shared, "cancer-genetics")
    start, pool = corpus.train[:FIRST], corpus.train[FIRST:]
    model = load_model(corpus.folder(FIRST), threads=1)
    picked = [pool[index] for index in most_instructive([model.analyse(d) for d in pool], FIRST)]
    figures.section(f"{FIRST} more documents of cancer-genetics after the first {FIRST}; F1 on test.json")
    for arm in ("random", "uncertain"):
        runs = []
        for seed in range(SEEDS):
            at_random = random.Random(seed).sample(pool, FIRST) if seed else pool[:FIRST]
            added = picked if arm == "uncertain" else at_random
            label = str(2 * FIRST) if (arm, seed) == ("random", 0) else f"{arm}-{seed}"
            found = corpus.on_test(corpus.exceeds(label, start + added, seed))
            runs.append(
                {"TC": found["TC"].f1, "AC": found["AC"].f1, "events": sum(len(d.events) for d in added)}
            )
        for name in runs[0]:
            each = ", ".join(f"{one[name]:.4g}" for one in runs)
            label = "events to label" if name == "events" else name
            figures.note(f"{arm}: {label}, mean of {each}", fmean(one[name] for one in runs))
