"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from extraction.formats.files import File
from extraction.formats.markup import without_latex, without_markup
from extraction.formats.records import Abstract, Entries, LeftOut, Options, Source, bare_doi, unwrap, year_in

if TYPE_CHECKING:
    from bibtexparser.model import Entry

NAME = "BibTeX"
_BLOCK = re.compile(r"^[ \t\ufeff]*@[A-Za-z]+\s*[{(]", re.MULTILINE)
_BATCH_CHARACTERS = 2**20


def matches(head: str) -> bool:
    return bool(_BLOCK.search(head) and re.search(r"\w\s*=\s*[{\"\w]", head))


def read(file: File, source: Source, options: Options) -> Entries:
    import bibtexparser
    from bibtexparser import model

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # each failure goes into the report instead
    strings, keys = "", set[str]()
    for first_line, batch in _batches(file):
        library = bibtexparser.parse_string(strings + batch)
        for block in library.blocks:
            place = f"line {first_line + (block.start_line or 0)}"
            if isinstance(block, model.DuplicateBlockKeyBlock | model.DuplicateFieldKeyBlock):
                block = _recovered(block.ignore_error_block)
            if isinstance(block, model.ParsingFailedBlock):
                cause = getattr(block.error, "abort_reason", block.error)
                yield LeftOut(place, f"the entry is not valid BibTeX: {cause}", broken=True)
            elif isinstance(block, model.Entry):
                # A key that recurs, as `Smith2020` does, is no identity.
                yield _abstract(block, place, "" if block.key in keys else block.key, source)
                keys.add(block.key)
        strings = "".join(unwrap(string.raw or "") + " " for string in library.strings)


def _recovered(block: object) -> Any:
    """bibtexparser sets aside an entry whose key or field recurs, with the braces still round its values."""
    from bibtexparser import Library, middlewares, model

    if not isinstance(block, model.Entry):
        return None
    return middlewares.RemoveEnclosingMiddleware().transform(Library([block])).blocks[0]


def _abstract(entry: "Entry", place: str, key: str, source: Source) -> Abstract:
    fields = {field.key.lower(): unwrap(str(field.value)) for field in entry.fields}

    def prose(*names: str) -> str:
        return without_markup(without_latex(next(filter(None, map(fields.get, names)), "")), source)

    return Abstract(
        place,
        prose("abstract", "abstractnote"),
        bare_doi(re.sub(r"[{}\\]", "", fields.get("doi", ""))) or key,
        prose("title"),
        prose("journal", "journaltitle", "booktitle"),
        year_in(prose("year", "date")),
    )


def _batches(file: File) -> Iterator[tuple[int, str]]:
    """Whole entries, about a megabyte at a time, with the number of their first line."""
    first, size, lines = 1, 0, list[str]()
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            if size > _BATCH_CHARACTERS and _BLOCK.match(line):
                yield first, "".join(lines)
                first, size, lines = number, 0, []
            lines.append(line.rstrip("\r\n") + "\n")
            size += len(line)
    yield first, "".join(lines)
