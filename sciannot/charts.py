"""Line charts, as coordinates for templates/parts/charts.html."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 44, 480, 10, 150
MOST_MARKS = 8

Point = tuple[float, float]
Scores = Mapping[str, float | None]


class Line(NamedTuple):
    name: str
    last: float
    points: list[Point]


class Chart(NamedTuple):
    title: str
    lines: list[Line]
    highest: float
    marks: list[tuple[float, str]]


def training_charts(history: Sequence[dict[str, Any]]) -> list[Chart]:
    if not history:
        return []
    seconds = max(history[-1]["seconds"], 1)
    marks = [(0, "0"), (seconds, f"{seconds / 60:.1f} min")]
    losses = [(point["seconds"], point["loss"]) for point in history]
    checks = [(point["seconds"], point["scores"]) for point in history if point["scores"]]
    return [
        _chart("Training loss", {"Loss": losses}, (seconds, max(loss for _, loss in losses) or 1), marks),
        _chart("F1 on dev during the run", _series(checks, "TC", "AC"), (seconds, 100), marks),
    ]


def score_charts(unit: str, rows: Sequence[tuple[str, Scores]]) -> list[Chart]:
    """The scores at each labelled row, evenly spaced. One row makes no line, and so no chart."""
    if len(rows) < 2:
        return []
    spaced = [(x, scores) for x, (_, scores) in enumerate(rows)]
    marks = [(x, label) for x, (label, _) in enumerate(rows)][:: -(-len(rows) // MOST_MARKS)]
    return [
        _chart(f"{part}, F1 by {unit}", _series(spaced, *names), (len(rows) - 1, 100), marks)
        for part, names in [("Triggers", ("TC", "TI")), ("Arguments", ("AC", "AI"))]
    ]


def _series(rows: Sequence[tuple[float, Scores]], *names: str) -> dict[str, list[Point]]:
    return {name: [(x, y) for x, scores in rows if (y := scores[name]) is not None] for name in names}


def _chart(
    title: str, series: Mapping[str, Sequence[Point]], corner: Point, marks: Sequence[tuple[float, str]]
) -> Chart:
    """The axes run from 0 to `corner`."""

    def place(x: float, y: float) -> Point:
        across, up = x / corner[0], y / corner[1]
        return round(LEFT + (RIGHT - LEFT) * across, 1), round(BOTTOM - (BOTTOM - TOP) * up, 1)

    lines = [Line(name, line[-1][1], [place(*p) for p in line]) for name, line in series.items() if line]
    return Chart(title, lines, corner[1], [(place(x, 0)[0], label) for x, label in marks])
