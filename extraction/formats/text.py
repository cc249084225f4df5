"""Plain text: one abstract a file, or one a paragraph."""

import re

from extraction.errors import InputError
from extraction.formats.files import File
from extraction.formats.records import Abstract, Entries, Options, Source

NAME = "plain text"
_MAX_BYTES = 2**20


def read(file: File, source: Source, options: Options, doc_id: str = "") -> Entries:
    if not options.paragraphs:
        yield Abstract("", whole_text(file).strip(), doc_id)
        return
    start, lines = 1, list[str]()
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            if line.strip():
                lines.append(line)
                continue
            if lines:
                yield Abstract(f"line {start}", "".join(lines).strip())
            start, lines = number + 1, []
    if lines:
        yield Abstract(f"line {start}", "".join(lines).strip())


def whole_text(file: File) -> str:
    if file.size > _MAX_BYTES:
        raise InputError(
            "as one document it is far over the limit of 5,000 tokens; "
            "if it holds an abstract in each paragraph, choose to read it by paragraphs"
        )
    with file.text() as stream:
        return stream.read()


def is_companion(file: File) -> bool:
    """Whether prose found in a folder is something other than an abstract."""
    return not file.named and (
        file.suffix != ".txt" or bool(re.match(r"(?i)(readme|licen[cs]e|copying|notice)\b", file.name.name))
    )
