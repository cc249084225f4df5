"""Plain text: one abstract a file, or one a paragraph."""

import re
from collections import Counter

from extraction.errors import InputError
from extraction.events.document import MAX_CHARACTERS, MAX_TOKENS
from extraction.formats.files import File
from extraction.formats.records import Abstract, Entries, Options, Source

NAME = "plain text"
_COMPANION = re.compile(
    r"(?i:readme|licen[cs]e|copying|notice|changelog|makefile|sha256sums)([-_.][-A-Z\d.]+)?(?i:\.(txt|md))?"
    r"|.*\.(conf|cfg|ini|toml|ya?ml|cff|rst|py|sh|pl|log)|~\$.*"
)
_LABEL = re.compile(
    r"(?m)^[ \t]*((?i:abstract|title|authors?|doi|pmid|source)(?=[ \t]*[:\r\n])|(?:PMID|TI|AB)(?=:|\s*- )|PT J$)"
)
_EXPORTS = {
    r"(?s)\s*1\. .*\nPMID: \d": "it is PubMed's Abstract (text) export; save it in the format PubMed instead",
    r"\s*Scopus\s+EXPORT DATE:": "it is Scopus's plain text export; export RIS or CSV instead",
}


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
    with file.text() as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"as one document it is far over the limit of {MAX_TOKENS:,} tokens; "
            "if it holds an abstract in each paragraph, choose to read it by paragraphs"
        )
    return text


def check_prose(head: str) -> None:
    """Refuse records in a format that we cannot read, which would pass for one abstract."""
    for start, reason in _EXPORTS.items():
        if re.match(start, head):
            raise InputError(reason)
    for label, count in Counter(_LABEL.findall(head)).items():
        if count > 1:
            raise InputError(
                f"{count:,} lines start with {label}, as in an export of an unknown kind; "
                "export RIS, BibTeX or CSV instead, or remove the labels"
            )
    first, *lines = [line.strip(' \t"') for line in head.strip().splitlines() if line.strip()] or [""]
    whole = sum(line.endswith((".", "?", "!")) for line in lines)
    if first.lower() in ("abstract", "abstracts") and whole > max(1, len(lines) / 2):
        raise InputError(
            f"the line {first} may head a column or one text; save a column as .csv, or else remove that line"
        )


def is_companion(file: File) -> bool:
    """Whether a file is, by its name, one that lies beside abstracts: a README, settings, an Office lock."""
    return bool(_COMPANION.fullmatch(file.name.name))
