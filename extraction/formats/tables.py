"""Tables for people and papers, as text, Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct
lazy from pylatexenc.latexencode import unicode_to_latex

Cell = str | int | float | None
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")


class Table(Struct):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def shown(self) -> list[list[str]]:
        """The header and the rows, each cell on one line and numbers as the paper prints them."""
        return [[_shown(cell) for cell in row] for row in (self.header, *self.rows)]

    def text(self) -> str:
        rows = self.shown()
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = (
            "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths, strict=True)]) for row in rows
        )
        return "\n".join([self.title, *lines, ""])

    def markdown(self) -> str:
        header, *rows = ([markdown_text(cell) for cell in row] for row in self.shown())
        rule = ["---", *["---:"] * (len(header) - 1)]
        return "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))

    def csv(self) -> str:
        return csv_text([self.header, *self.rows])

    def latex(self) -> str:
        """A `table` environment that needs the booktabs package."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in self.shown())
        lines = [r"\begin{table}", r"\centering", rf"\caption{{{_latex(self.title)}}}"]
        lines += [rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}", r"\toprule", header, r"\midrule"]
        return "\n".join([*lines, *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    """CSV in which a spreadsheet takes no text for a formula."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue()


def markdown_text(text: str) -> str:
    """One line of text that Markdown shows as it is."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    # At the start of a row, these would be read as options of the line break before it.
    return re.sub(r"^[\[*]", r"{\g<0>}", unicode_to_latex(text, unknown_char_warning=False))


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split())
    return "" if cell is None else f"{cell:,.3f}" if isinstance(cell, float) else f"{cell:,}"
