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
from extraction.formats.markup import without_markup
from extraction.formats.records import Entries, LeftOut, Options, Source

HEADER_ROWS = 30  # a title, a search query or notes may stand above the header
_LONGEST_HEADER = 100

Row = tuple[str, list[str]]  # its place and its cells


def header_index(rows: Sequence[list[str]], options: Options) -> int:
    """The row with the most known column names; among equals the widest, then the first."""

    def rank(index: int) -> tuple[int, int]:
        return known_headers(rows[index], options), sum(map(bool, rows[index]))

    return max(range(len(rows)), key=rank)


def read_rows(
    rows: Iterator[Row], source: Source, options: Options, place: str = "", ragged: bool = False
) -> Entries:
    """`ragged` allows rows of any width: harmless in a sheet, but in CSV a sign of a cell cut in two."""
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
        elif max(map(len, cells)) < _LONGEST_HEADER and known_headers(cells, options) > 1:
            # Two exports in one file.
            headers, columns = cells, choose_columns(cells, options)
            source.drop("repeated header rows")
        elif not ragged and len(cells) != len(headers):
            amount = "more" if len(cells) > len(headers) else "fewer"
            cause = "a cell that holds the separator or a line break needs quotes"
            yield LeftOut(where, f"the row has {amount} cells than the header; {cause}", broken=True)
        else:
            # Reversed, so that the first of two columns with one name is the one read.
            found = abstract_from(where, dict(reversed(list(zip(headers, cells, strict=False)))), columns)
            found.text, found.title = without_markup(found.text, source), without_markup(found.title, source)
            found.venue = without_markup(found.venue, source)
            yield found
