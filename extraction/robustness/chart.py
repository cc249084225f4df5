"""A report's F1 as a figure."""

from typing import Any

from extraction.formats.chart import svg
from extraction.robustness.report import Report

_COLOURS = ("#2f4fc4", "#d9822b", "#13663a", "#8a4fb5", "#545e70")


def chart(report: Report, metric: str) -> bytes:
    """A bar for each row and model, with its interval, and a line at each model's original score."""
    rows = [row for row in report.rows if row.cells and row.cells[0].scores[metric].gold]
    height = 0.8 / len(report.models)

    def draw(axes: Any) -> None:
        handles = []
        for number in range(len(report.models)):
            results = [row.cells[number].scores[metric] for row in rows]
            colour = _COLOURS[number % len(_COLOURS)]
            bars = axes.barh(
                [place - 0.4 + (number + 0.5) * height for place in range(len(rows))],
                [result.f1 for result in results],
                height,
                xerr=[result.interval[1] - result.f1 if result.interval else 0 for result in results],
                color=colour,
                error_kw={"linewidth": 1},
            )
            axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=8, bbox={"color": "white", "pad": 0})
            if results:
                axes.axvline(results[0].f1, color=colour, linewidth=0.8, linestyle=":", zorder=0)
            handles.append(bars)
        axes.set_yticks(range(len(rows)), [row.title for row in rows])
        axes.set_xlim(0, max(100, axes.get_xlim()[1]))
        axes.set(xlabel=f"{metric} F1 (%)", ylim=(len(rows) - 0.4, -0.6))
        axes.legend(handles, report.models, loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False)

    return svg(draw, 7, 0.8 + len(rows) * (0.1 + 0.16 * len(report.models)))
