"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

lazy import bibtexparser
lazy from bibtexparser import model

from extraction.errors import InputError
from extraction.events.document import MAX_CHARACTERS
from extraction.formats.files import File, check_record_size
from extraction.formats.markup import without_latex, without_markup
from extraction.formats.records import Abstract, Entries, LeftOut, Options, Source, bare_doi, unwrap, year_in

NAME = "BibTeX"
_BLOCK = re.compile(r"^[ \t\ufeff]*@[A-Za-z]+\s*[{(]", re.MULTILINE)
_MARK = re.compile(r'\\.|[{}"#=]')
_BATCH_CHARACTERS = 2**20


def matches(head: str) -> bool:
    return bool(_BLOCK.search(head) and re.search(r"\w\s*=\s*[{\"\w]", head))


def read(file: File, source: Source, options: Options) -> Entries:
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # each failure goes into the report instead
    strings, held, keys = dict[str, str](), 0, set[str]()
    for first_line, batch in _batches(file):
        # Its own later steps leave `#` unjoined, and pass over an entry whose key or field recurs.
        for block in bibtexparser.parse_string(batch, parse_stack=[]).blocks:
            place = f"line {first_line + (block.start_line or 0)}"
            while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
                block = block.ignore_error_block
            if isinstance(block, model.ParsingFailedBlock):
                yield _broken(place, getattr(block.error, "abort_reason", block.error))
            elif isinstance(block, model.String):
                strings[block.key.lower()] = text = _value(block.value, strings)
                check_record_size(held := held + len(text))
            elif isinstance(block, model.Entry):
                fields = {field.key.lower(): field.value for field in block.fields}
                # Without its comma, a field runs on over the next one.
                if cut := [name for name, value in fields.items() if len(_parts(value, "=")) > 1]:
                    yield _broken(place, f"no comma after {cut[0]}")
                    continue
                # A key that recurs, as `Smith2020` does, is no identity.
                yield _abstract(place, "" if block.key in keys else block.key, fields, strings, source)
                keys.add(block.key)


def _broken(place: str, cause: object) -> LeftOut:
    return LeftOut(place, f"the entry is not valid BibTeX: {cause}", broken=True)


def _abstract(
    place: str, key: str, fields: dict[str, str], strings: dict[str, str], source: Source
) -> Abstract:
    def value(*names: str) -> str:
        values = (unwrap(_value(fields[name], strings)) for name in names if name in fields)
        return next(filter(None, values), "")

    def prose(*names: str) -> str:
        return without_markup(without_latex(value(*names)), source)

    return Abstract(
        place,
        prose("abstract", "abstractnote"),
        bare_doi(re.sub(r"[{}\\]", "", value("doi"))) or key,
        prose("title"),
        prose("journal", "journaltitle", "booktitle"),
        year_in(prose("year", "date")),
    )


def _value(written: str, strings: dict[str, str]) -> str:
    """A value's text: its parts without their braces or quotes, and each `@string` in place of its name."""
    texts = []
    for part in map(str.strip, _parts(written, "#")):
        texts.append(part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else strings.get(part.lower(), part))
    # Strings that are made of strings can double at each line.
    if len(texts) > 1 and sum(map(len, texts)) > MAX_CHARACTERS:
        raise InputError(f"a value is over the limit of {MAX_CHARACTERS:,} characters")
    return "".join(texts)


def _parts(written: str, sign: str) -> list[str]:
    """A value cut at each such sign outside braces and quotes."""
    parts, start, depth, quoted = [], 0, 0, False
    for mark in _MARK.finditer(written) if sign in written else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth and mark[0] == '"':
            quoted = not quoted
        elif not depth and not quoted and mark[0] == sign:
            parts.append(written[start : mark.start()])
            start = mark.end()
    return [*parts, written[start:]]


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
