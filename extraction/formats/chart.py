"""A distribution as an SVG figure for a paper."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

lazy import matplotlib
lazy from matplotlib.figure import Figure

from extraction.formats.tables import Table

# Matplotlib's settings are global, and a server draws in several threads.
_drawing = threading.Lock()
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "sciannot", "text.parse_math": False, "font.size": 9}


def bar_chart(table: Table) -> bytes:
    """The table's second column against its first."""
    _, *rows = table.shown()

    def draw(axes: Any) -> None:
        bars = axes.barh(range(len(rows)), [float(row[1] or 0) for row in table.rows], color="#2f4fc4")
        axes.bar_label(bars, [row[1] for row in rows], padding=3)
        axes.set_yticks(range(len(rows)), [row[0] for row in rows])
        axes.set(title=table.title, ylabel=table.header[0], xlabel=table.header[1])
        axes.set_ylim(max(len(rows), 1) - 0.4, -0.6)

    return svg(draw, 5, 0.6 + 0.22 * len(rows))


def svg(draw: Callable[[Any], None], width: float, height: float) -> bytes:
    """What `draw` puts on a pair of axes of so many inches."""
    out = io.BytesIO()
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # the text stays text, so the viewer's fonts draw it
        figure = Figure(figsize=(width, height))
        draw(axes := figure.subplots())
        axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(out, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return out.getvalue()
