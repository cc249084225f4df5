"""Rows of cells to abstracts, for CSV, TSV and spreadsheets."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from extraction.formats.columns import (
    abstract_from,
    choose_columns,
    known_headers,
    no_abstracts,
    note_columns,
)
from extraction.formats.records import Entries, LeftOut, Options, Source

HEADER_ROWS = 30  # a title, a search query or notes may stand above the header

Row = tuple[str, list[str]]  # its place and its cells


def header_index(rows: Sequence[list[str]], options: Options) -> int:
    """The row with the most known column names; among equals the widest, then the first."""

    def rank(index: int) -> tuple[int, int]:
        return known_headers(rows[index], options), sum(map(bool, rows[index]))

    return max(range(len(rows)), key=rank)


def read_rows(
    rows: Iterator[Row], source: Source, options: Options, place: str = "", ragged: bool = False
) -> Entries:
    """`ragged` allows cells right of the header: harmless in a sheet, but a shifted row in CSV."""
    rows = (row for row in rows if any(row[1]))
    top = list(islice(rows, HEADER_ROWS))
    if not top:
        return
    start = header_index([cells for _, cells in top], options)
    headers = top[start][1]
    if not known_headers(headers, options):
        headers = next(cells for _, cells in top if len(cells) == len(headers))
    columns = choose_columns(headers, options)
    note_columns(source, headers, columns)
    if "abstract" not in columns:
        yield LeftOut(place, no_abstracts(headers))
        return
    source.drop("rows above the header", start)
    for where, cells in chain(top[start + 1 :], rows):
        if cells == headers:
            source.drop("repeated header rows")
        elif not ragged and any(cells[len(headers) :]):
            reason = "the row has more cells than the header; a cell that holds the separator needs quotes"
            yield LeftOut(where, reason, broken=True)
        else:
            # Reversed, so that the first of two columns with one name is the one read.
            yield abstract_from(where, dict(reversed(list(zip(headers, cells, strict=False)))), columns)
