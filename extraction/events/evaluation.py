"""All the scores of a system, and their mean and spread over several runs."""

import statistics
from collections.abc import Callable, Sequence
from typing import Any

from extraction.events.scores import Annotation, Score, score, score_by_form, score_by_type

Evaluation = dict[str, Any]
"""Nested by name down to {"precision", "recall", "f1"}, in percent."""


def evaluate(gold: Sequence[Annotation], predicted: Sequence[Annotation]) -> Evaluation:
    """Each metric; then TC and AC under "types" for each event type, and under "forms" for each complex form."""
    return {
        **_rates(score(gold, predicted)),
        "types": {code: _rates(scores) for code, scores in score_by_type(gold, predicted).items()},
        "forms": {form: _rates(scores) for form, scores in score_by_form(gold, predicted).items()},
    }


def _rates(scores: dict[str, Score]) -> Evaluation:
    return {metric: counts.rates() for metric, counts in scores.items()}


def over_runs(runs: Sequence[Evaluation]) -> Evaluation:
    """The means in the shape of one run, the sample standard deviations under "spread", and the "runs"."""
    return {
        **_combine(runs, statistics.fmean),
        "spread": _combine(runs, statistics.stdev),
        "runs": list(runs),
    }


def _combine(nodes: Sequence[Any], measure: Callable[[list[float]], float]) -> Any:
    if not any(isinstance(node, dict) for node in nodes):
        return round(measure([node or 0.0 for node in nodes]), 4)
    # A type that is not in gold appears only in the runs that predicted it; the others score 0 on it.
    names = dict.fromkeys(name for node in nodes for name in node or ())
    return {name: _combine([(node or {}).get(name) for node in nodes], measure) for name in names}
