"""CSV and TSV, with any of the usual separators."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from extraction.errors import InputError
from extraction.formats.columns import known_headers
from extraction.formats.files import File
from extraction.formats.records import Entries, Options, Source
from extraction.formats.rows import HEADER_ROWS, Row, header_index, read_rows

NAME = "CSV"
_SEPARATORS = ",\t;|"
_MAX_CELL = 2**24


def is_table(head: str, options: Options) -> bool:
    """Whether a text has a row that names two known columns, or one above rows of the same width."""
    rows = _top_rows(head, _separator(head, options))
    if not rows:
        return False
    header, *below = rows[header_index(rows, options) :]
    if len(header) < 2 or any(len(cell.split()) > 8 for cell in header):
        return False
    same_width = bool(below) and all(len(row) == len(header) for row in below[:-1] or below)
    return known_headers(header, options) + same_width >= 2


def read(file: File, source: Source, options: Options) -> Entries:
    separator = _separator(file.head, options)
    source.format = "TSV" if separator == "\t" else NAME
    return read_rows(
        _rows(file, separator, quoted=separator != "\t" or _has_valid_quotes(file)), source, options
    )


def _separator(head: str, options: Options) -> str:
    def rank(separator: str) -> tuple[int, int]:
        rows = _top_rows(head, separator) or [[]]
        header = rows[header_index(rows, options)]
        return known_headers(header, options), len(header) * sum(len(row) == len(header) for row in rows)

    return max(_SEPARATORS, key=rank)


def _top_rows(head: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    return list(islice(filter(any, rows), HEADER_ROWS))


def _has_valid_quotes(file: File) -> bool:
    """Web of Science writes tab-separated cells bare, quotation marks and all."""
    try:
        for _ in _rows(file, "\t", quoted=True):
            pass
    except InputError:
        return False
    return True


def _rows(file: File, separator: str, quoted: bool) -> Iterator[Row]:
    csv.field_size_limit(_MAX_CELL)
    with file.text() as stream:
        quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        reader = csv.reader(stream, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
        line = 1
        try:
            for cells in reader:
                yield f"line {line}", [cell.strip() for cell in cells]
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"line {line}: a quotation mark is not closed, or not doubled ({error})"
            ) from error
