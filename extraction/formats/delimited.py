"""CSV and TSV, with any of the usual separators."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from extraction.errors import InputError
from extraction.formats.columns import known_headers
from extraction.formats.files import MAX_BYTES, File
from extraction.formats.records import Entries, Options, Source
from extraction.formats.rows import HEADER_ROWS, Row, header_index, read_rows

NAME = "CSV"
_SEPARATORS = ",\t;|"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


def is_table(head: str, options: Options) -> bool:
    """Whether a text has a header. Any two signs make one: known names, rows of its width, bare separators."""
    separator = _separator(head, options)
    rows = _top_rows(head, separator)
    if not rows:
        return False
    header, *below = rows[header_index(rows, options) :]
    if len(header) < 2 or (separator != "\t" and any(len(cell.split()) > 8 for cell in header)):
        return False
    same_width = bool(below) and all(len(row) == len(header) for row in below[:-1] or below)
    bare = same_width and all(header[:2]) and separator.join(header) in head.replace('"', "")
    return known_headers(header, options) + same_width + bare >= 2


def read(file: File, source: Source, options: Options) -> Entries:
    separator = _separator(file.head, options)
    source.format = "TSV" if separator == "\t" else NAME
    if file.head.lstrip().startswith("PT\t"):
        return read_rows(_web_of_science_rows(file), source, options, ragged=True)
    return read_rows(_rows(file, separator), source, options)


def _separator(head: str, options: Options) -> str:
    def rank(separator: str) -> tuple[int, int]:
        rows = _top_rows(head, separator) or [[]]
        header = rows[header_index(rows, options)]
        return known_headers(header, options), len(header) * sum(len(row) == len(header) for row in rows)

    return max(_SEPARATORS, key=rank)


def _top_rows(head: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    return list(islice(filter(any, rows), HEADER_ROWS))


def _web_of_science_rows(file: File) -> Iterator[Row]:
    """It writes cells bare, quotation marks and all. A spreadsheet that saves them again quotes some."""
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            cells = (cell.strip() for cell in line.lstrip("\ufeff").split("\t"))
            yield f"line {number}", [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]


def _rows(file: File, separator: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_BYTES)  # `text` bounds a row
    with file.text() as stream:
        lines = (line.lstrip("\ufeff") for line in stream)  # joined files keep their byte-order marks
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield f"line {line}", [cell.strip() for cell in cells]
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"line {line}: a quotation mark is not closed, or not doubled ({error})"
            ) from error
