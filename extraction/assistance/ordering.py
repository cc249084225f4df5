"""What to label next."""

from collections.abc import Sequence

import numpy as np

from extraction.models import Analysis


def most_instructive(analyses: Sequence[Analysis], count: int) -> list[int]:
    """The indices of `count` documents that the model is unsure of and that differ from one another.

    Each pick has the highest uncertainty times its distance from the nearest earlier pick.
    """
    if not analyses:
        return []
    uncertainty = np.array([analysis.uncertainty for analysis in analyses])
    # Encoders put all abstracts in one narrow cone, so distances are taken from its middle.
    vectors = np.array([analysis.embedding for analysis in analyses], dtype=float)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    distance = np.ones(len(analyses))
    picks: list[int] = []
    for _ in range(min(count, len(analyses))):
        worth = uncertainty * distance
        worth[picks] = -np.inf
        picks.append(int(worth.argmax()))
        distance = np.minimum(distance, 1 - vectors @ vectors[picks[-1]])
    return picks
