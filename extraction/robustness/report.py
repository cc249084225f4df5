"""The robustness report, in the shape of the paper's Table 4."""

from typing import Any

import msgspec
from msgspec import Struct

from extraction.events.excerpts import Piece
from extraction.events.scores import PAPER_METRICS
from extraction.formats.tables import Table

ORIGINAL = "original"
SIGNIFICANT = 0.05


class Result(Struct, omit_defaults=True):
    """One model's score on one row, in percent, as the mean over the seeds."""

    precision: float
    recall: float
    f1: float
    gold: int
    """How many there were to find."""
    runs: list[float]
    """F1 for each seed."""
    interval: tuple[float, float] | None = None
    """95% for `f1`, over the seeds."""
    p: float | None = None
    """Of a paired test against the first model."""


class Example(Struct):
    """An event that the model found in the original text and lost in the damaged one."""

    doc_id: str
    event_type: str
    trigger: str
    original: list[Piece]
    damaged: list[Piece]
    instead: list[str]
    """The types that it then gave to any of the trigger's words."""

    @property
    def fate(self) -> str:
        if self.event_type in self.instead:
            return "was cut wrongly"
        return f"became {', '.join(self.instead)}" if self.instead else "was missed"


class Cell(Struct):
    scores: dict[str, Result]
    examples: list[Example] = []


class Row(Struct):
    key: str
    title: str
    cells: list[Cell] = []
    """One for each model, unless the row was skipped."""
    skipped: str = ""


class Report(Struct):
    models: list[str]
    documents: int
    seeds: int
    rows: list[Row]

    def json(self) -> dict[str, Any]:
        """By row and then by metric. With several models, all that is given for each model's name."""

        def entry(row: Row, model: int) -> dict[str, Any]:
            if row.skipped:
                return {"skipped": row.skipped}
            cell = row.cells[model]
            return msgspec.to_builtins(cell.scores | ({"examples": cell.examples} if cell.examples else {}))

        tables = {name: {row.key: entry(row, i) for row in self.rows} for i, name in enumerate(self.models)}
        return tables if len(tables) > 1 else tables[self.models[0]]

    def metrics(self) -> list[str]:
        """Those for which the documents have anything to find."""
        return [metric for metric in PAPER_METRICS if self.rows[0].cells[0].scores[metric].gold]

    def table(self, metric: str) -> Table:
        header = [""]
        for number, name in enumerate(self.models):
            header += [f"{name} P", "R", "F1", *["p"] * bool(number)]
        rows = []
        for row in self.rows:
            texts = [text for cell in row.cells for text in figures(cell.scores[metric])]
            rows.append([row.title, *(texts or ["skipped", *[""] * (len(header) - 2)])])
        return Table(metric, header, rows)


def figures(result: Result) -> list[str]:
    """Precision, recall, F1 with its interval and, for any model but the first, p."""
    f1 = f"{result.f1:.1f}" + (f" ± {result.interval[1] - result.f1:.1f}" if result.interval else "")
    texts = [f"{result.precision:.1f}", f"{result.recall:.1f}", f1]
    if result.p is not None:
        texts.append("<0.001" if result.p < 0.001 else f"{result.p:.3f}")
    return texts if result.gold else ["–"] * len(texts)
