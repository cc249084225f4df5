"""What the readers of all formats take and yield."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from extraction.errors import InputError
from extraction.events import MAX_EVENTS, Document, Schema

UNTYPED = "Untyped"
"""The entity type of a nugget without a type, in formats that insist on one."""
NO_ABSTRACT = "it has no abstract"
PREDICTED_KEY = "predicted_by"
"""The key by which `sciannot predict` marks a record, so that an import takes it for suggestions."""


class Options(Struct, kw_only=True):
    """A user's choices about how files are read."""

    volumes: list[str] = []  # of the ACL Anthology, as `main` or `2020.acl-main`; none means all
    columns: dict[str, str] = {}  # field -> header, for tables and JSON; "" reads no column for that field
    encoding: str | None = None  # `cp1252`, or among several files `a.csv=cp1252, b.csv=cp1250`
    paragraphs: bool = False  # in plain text, an empty line starts a new abstract
    skip_broken: bool = False  # leave broken records out instead of stopping


class Source(Struct):
    """What was learnt about one file, or about one folder of brat or text files."""

    name: str
    format: str = ""
    encoding: str = ""
    split: str | None = None
    documents: int = 0
    annotated: bool = False
    columns: dict[str, str] = {}
    headers: list[str] = []
    volumes: dict[str, int] = {}
    dropped: dict[str, int] = {}
    schema: Schema | None = None

    def drop(self, what: str, count: int = 1) -> None:
        """Count something that the event model cannot hold."""
        if count:
            self.dropped[what] = self.dropped.get(what, 0) + count


class Abstract(Struct):
    """A record of raw text. Without an id it is known by a hash of that text."""

    place: str
    text: str
    doc_id: str = ""
    title: str = ""
    venue: str = ""
    year: int | None = None


class Parsed(Struct):
    """A record that came with tokens or annotations."""

    place: str
    document: Document


class LeftOut(Struct):
    """A record or file that gives no document. A broken one stops the reading, unless told otherwise."""

    place: str
    reason: str
    broken: bool = False
    file: str = ""

    def __str__(self) -> str:
        return f"{', '.join(filter(None, (self.file, self.place)))}: {self.reason}"


Entries = Iterator[Abstract | Parsed | LeftOut]


def converted[Shape](value: Any, shape: type[Shape]) -> Shape:
    """Parsed JSON in the shape that its format prescribes."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error


def check_event_count(count: int) -> None:
    if count > MAX_EVENTS:
        raise InputError(f"it has {count:,} events; the limit is {MAX_EVENTS:,}")


def text_id(text: str) -> str:
    """The id of a record that has none."""
    return "text-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def year_in(date: str) -> int | None:
    """The year of a date written in any order."""
    match = re.search(r"(?<!\d)(1[5-9]\d\d|2[01]\d\d)(?:\d{4})?(?!\d)", date)
    return int(match[1]) if match else None


def bare_doi(doi: str) -> str:
    return re.sub(r"(?i)^(doi:\s*)?(https?://(dx\.)?doi\.org/)?", "", doi.strip())


def unwrap(text: str) -> str:
    """Join the lines of a field that its file format wrapped."""
    return " ".join(filter(None, (line.strip() for line in text.splitlines())))
