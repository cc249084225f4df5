"""Running models over damaged copies of annotated documents."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice

import numpy as np

from extraction.errors import InputError, Missing
from extraction.events import Document, Event
from extraction.events.scores import PAPER_METRICS, tuples
from extraction.models import Model
from extraction.noise import transform
from extraction.robustness.examples import broken
from extraction.robustness.report import ORIGINAL, Cell, Example, Report, Result, Row
from extraction.robustness.rows import ROWS, SEEDS, titles
from extraction.robustness.significance import f1, interval, paired_p
from extraction.robustness.subpopulations import SUBPOPULATIONS, Subpopulations

_EXAMPLES = 3


def evaluate(
    models: Mapping[str, Model],
    documents: Sequence[Document],
    rows: Sequence[str] = ROWS,
    seeds: int = SEEDS,
    progress: Callable[[float, str], None] | None = None,
) -> Report:
    """Each model on the original documents and on each row. All models read the same damaged texts.

    `progress` is told the share of the work that is done, and what is being done. Its exceptions stop the work.
    """
    named = titles(rows)
    if not models or seeds < 1:
        raise InputError("the report needs at least one model and one seed")
    used = {event.type for document in documents for event in document.events}
    if not used:
        raise InputError("the documents have no events to score against")
    for name, model in models.items():
        if used.isdisjoint(model.schema.event_types):
            raise InputError(f"{name} knows none of the event types of these documents")
    passes = 1 + seeds * sum(key not in (ORIGINAL, *SUBPOPULATIONS) for key in named)
    trial = _Trial(list(models.values()), documents, seeds, progress, passes)
    done = []
    for key, title in named.items():
        try:
            done.append(Row(key, title, trial.cells(key, title)))
        except Missing as lack:
            done.append(Row(key, title, skipped=str(lack)))
    return Report(list(models), len(documents), seeds, done)


class _Trial:
    """Counts are [models, seeds, documents, metrics, (correct, predicted, gold)]."""

    def __init__(
        self,
        models: list[Model],
        documents: Sequence[Document],
        seeds: int,
        progress: Callable[[float, str], None] | None,
        passes: int,
    ) -> None:
        self.models, self.documents, self.seeds = models, documents, seeds
        self._progress, self._doing = progress, "Original"
        self._read, self._to_read = 0, passes * len(documents)
        self.subpopulations = Subpopulations(documents, self._tick)
        self.original = [self._predict(document) for document in documents]

    def cells(self, key: str, title: str) -> list[Cell]:
        self._doing = title
        examples: list[list[Example]] = [[] for _ in self.models]
        if key == ORIGINAL or key in SUBPOPULATIONS:
            within: Sequence[Collection[int]] = (
                self.subpopulations.tokens(key)
                if key != ORIGINAL
                else [range(len(d.tokens)) for d in self.documents]
            )
            runs = [list(map(_count, self.documents, self.original, within, strict=True))]
        else:
            runs = [self._damaged(key, seed, examples) for seed in range(self.seeds)]
        counts = np.array(runs).transpose(2, 0, 1, 3, 4)
        return [
            Cell(
                {
                    metric: _result(own[:, :, m], counts[0, :, :, m] if number else None)
                    for m, metric in enumerate(PAPER_METRICS)
                },
                examples[number],
            )
            for number, own in enumerate(counts)
        ]

    def _damaged(self, key: str, seed: int, examples: list[list[Example]]) -> list[np.ndarray]:
        counts = []
        for document, before in zip(self.documents, self.original, strict=True):
            damaged = transform(document, key, seed)
            after = self._predict(damaged)
            counts.append(_count(damaged, after, None))
            for kept, old, new in zip(examples, before, after, strict=True):
                if not seed and len(kept) < _EXAMPLES:
                    kept += islice(broken(document, old, damaged, new), 1)
        return counts

    def _predict(self, document: Document) -> list[Sequence[Event]]:
        self._tick()
        self._read += 1
        return [model.analyse(document).events for model in self.models]

    def _tick(self) -> None:
        if self._progress:
            self._progress(self._read / self._to_read, self._doing)


def _count(
    document: Document, predicted: Sequence[Sequence[Event]], within: Collection[int] | None
) -> np.ndarray:
    """[models, metrics, 3], over the events whose trigger begins `within`."""

    def sets(events: Sequence[Event]) -> list[set[object]]:
        found = tuples(events)
        return [
            {item for item in found[metric] if within is None or item[0][0] in within}
            for metric in PAPER_METRICS
        ]

    gold = sets(document.events)
    return np.array(
        [
            [
                (len(said & right), len(said), len(right))
                for said, right in zip(sets(events), gold, strict=True)
            ]
            for events in predicted
        ]
    )


def _result(counts: np.ndarray, rival: np.ndarray | None) -> Result:
    """From [seeds, documents, 3]."""
    totals = counts.sum(1)
    precision, recall = (100 * totals[:, :1] / np.maximum(totals[:, 1:], 1)).mean(0).round(4).tolist()
    runs = f1(totals)
    return Result(
        precision,
        recall,
        round(float(runs.mean()), 4),
        int(totals[0, 2]),
        runs.round(4).tolist(),
        interval(runs),
        None if rival is None else paired_p(rival.sum(0), counts.sum(0)),
    )
