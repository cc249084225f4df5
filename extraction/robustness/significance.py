"""Intervals over seeds, and the paired test between two models."""

import numpy as np
from scipy.special import stdtrit

_SHUFFLES = 2000


def f1(counts: np.ndarray) -> np.ndarray:
    """Over the last axis, which is (correct, predicted, gold)."""
    return 200 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def interval(values: np.ndarray) -> tuple[float, float] | None:
    """Student's 95% interval for the mean."""
    if len(values) < 2:
        return None
    half = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / len(values) ** 0.5
    return round(float(values.mean() - half), 4), round(float(values.mean() + half), 4)


def paired_p(first: np.ndarray, second: np.ndarray) -> float:
    """How often F1 differs as much when each document's two results are swapped at random.

    Both are [documents, 3]. The documents are the sample; more seeds do not make it larger.
    """
    random, moves = np.random.default_rng(0), (second - first).astype(float)
    moved = np.array([(random.random(len(moves)) < 0.5) @ moves for _ in range(_SHUFFLES)])
    ours, theirs = first.sum(0), second.sum(0)
    as_large = abs(f1(ours + moved) - f1(theirs - moved)) >= abs(f1(ours) - f1(theirs)) - 1e-9
    return round(float(as_large.sum() + 1) / (_SHUFFLES + 1), 4)
