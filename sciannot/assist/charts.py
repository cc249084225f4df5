"""A training run's curves, for templates/assist/charts.html."""

from collections.abc import Sequence
from typing import Any, NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 44, 470, 10, 150


class Line(NamedTuple):
    name: str
    last: float
    points: list[tuple[float, float]]


class Chart(NamedTuple):
    title: str
    lines: list[Line]
    highest: float
    minutes: float


def charts(history: Sequence[dict[str, Any]]) -> list[Chart]:
    if not history:
        return []
    losses = [(point["seconds"], point["loss"]) for point in history]
    checks = [point for point in history if point["scores"]]
    scores = {
        metric: [(point["seconds"], point["scores"][metric]) for point in checks] for metric in ("TC", "AC")
    }
    seconds = max(history[-1]["seconds"], 1)
    return [
        _chart("Training loss", {"Loss": losses}, max(loss for _, loss in losses) or 1, seconds),
        _chart("F1 on dev during the run", scores if checks else {}, 100, seconds),
    ]


def _chart(title: str, series: dict[str, list[tuple[float, float]]], highest: float, seconds: float) -> Chart:
    def place(x: float, y: float) -> tuple[float, float]:
        return round(LEFT + (RIGHT - LEFT) * x / seconds, 1), round(BOTTOM - (BOTTOM - TOP) * y / highest, 1)

    lines = [
        Line(name, points[-1][1], [place(*point) for point in points]) for name, points in series.items()
    ]
    return Chart(title, lines, highest, seconds / 60)
