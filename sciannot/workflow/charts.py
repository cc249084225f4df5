"""The coordinates of the line chart that shows scores over time."""

from collections.abc import Mapping, Sequence
from typing import Any

LEFT, RIGHT, TOP, BOTTOM = 40, 770, 12, 192
MOST_LABELS = 13


def score_chart(points: Sequence[tuple[str, Mapping[str, float | None]]]) -> dict[str, Any] | None:
    """TC and AC, from 0 to 100, at each labelled point. One point makes no line."""
    if len(points) < 2:
        return None
    xs = [round(LEFT + (RIGHT - LEFT) * place / (len(points) - 1)) for place in range(len(points))]
    lines = {
        name: [
            (x, _height(score))
            for x, (_, scores) in zip(xs, points, strict=True)
            if (score := scores[name]) is not None
        ]
        for name in ("TC", "AC")
    }
    return {
        "lines": lines,
        "levels": [(level, _height(level)) for level in range(0, 101, 25)],
        "labels": [(x, label) for x, (label, _) in zip(xs, points, strict=True)][
            :: -(-len(points) // MOST_LABELS)
        ],
    }


def _height(score: float) -> int:
    return round(BOTTOM - (BOTTOM - TOP) * score / 100)
