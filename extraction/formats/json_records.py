"""JSON and JSON Lines. Each record's keys say whether it is SciEvents, TextEE or a plain abstract."""

import re
from collections.abc import Iterator
from typing import Any

from extraction.errors import InputError
from extraction.events import Schema
from extraction.formats import textee
from extraction.formats.columns import abstract_from, choose_columns, no_abstracts, note_columns
from extraction.formats.files import File
from extraction.formats.json_values import values
from extraction.formats.records import Abstract, Entries, LeftOut, Options, Parsed, Source, text_id
from extraction.formats.scievents import document_from_record

NAME = "JSON"
_SCIEVENTS_KEYS = ("abstract", "doc_id", "title", "venue", "publication_year")


def matches(head: str) -> bool:
    return bool(re.match(r'\s*(\{\s*["\'}]|\[\s*([{\[\]"]|$))', head))


def read(file: File, source: Source, options: Options) -> Entries:
    with file.text() as stream:
        for outer_place, value in values(stream):
            if isinstance(value, dict) and isinstance(value.get("event_types"), dict):
                source.format, source.schema = "ontology", Schema.from_ontology(value)
                continue
            for place, record in _unwrapped(outer_place, value, options):
                try:
                    yield _entry(place, record, source, options)
                except InputError as error:
                    yield LeftOut(place, str(error), broken=True)


def _unwrapped(place: str, value: Any, options: Options) -> Iterator[tuple[str, Any]]:
    """The records of `{"data": [...]}`, as web APIs answer, or of columns; otherwise the value itself."""
    if isinstance(value, dict) and (rows := _transposed(value, options)):
        return ((f"row {number}", row) for number, row in enumerate(rows, 1))
    if isinstance(value, dict) and not _is_record(value, options):
        lists = [
            (key, inner)
            for key, inner in value.items()
            if isinstance(inner, list) and inner and _is_record(inner[0], options)
        ]
        if lists:
            return ((f"{key} {number}", each) for key, inner in lists for number, each in enumerate(inner, 1))
    return iter([(place, value)])


def _transposed(value: dict[str, Any], options: Options) -> list[dict[str, Any]]:
    """The rows of `{"title": [...], "abstract": [...]}`. An abstract may also be a list of sentences."""
    if not all(isinstance(each, list | dict) for each in value.values()):
        return []
    fields = choose_columns(value, options)
    if "abstract" not in fields or len(fields) == 1 < len(value):
        return []
    columns = {key: each if isinstance(each, dict) else dict(enumerate(each)) for key, each in value.items()}
    abstracts = columns[fields["abstract"][0]]
    if any(isinstance(each, dict) for each in abstracts.values()) or len(set(map(len, columns.values()))) > 1:
        return []
    return [{key: column.get(row) for key, column in columns.items()} for row in abstracts]


def _is_record(value: Any, options: Options) -> bool:
    return isinstance(value, dict) and (
        "document" in value or "tokens" in value or "abstract" in choose_columns(value, options)
    )


def _entry(place: str, record: Any, source: Source, options: Options) -> Abstract | Parsed | LeftOut:
    if isinstance(record, str):
        return Abstract(place, record.strip())
    if not isinstance(record, dict):
        raise InputError('a record must be an object, such as {"abstract": "..."}')
    if "event_mentions" in record or (isinstance(record.get("tokens"), list) and "events" not in record):
        source.format = textee.NAME
        return Parsed(place, textee.document_from_record(record, source))
    if "events" in record or isinstance(record.get("document"), list):
        source.format = "SciEvents JSON"
        if not all(key in record for key in _SCIEVENTS_KEYS):
            found = abstract_from(place, record, choose_columns(record, options))
            fields = found.text, found.doc_id, found.title, found.venue, found.year
            record = dict(zip(_SCIEVENTS_KEYS, fields, strict=True)) | record
        default_id = (
            "" if record.get("doc_id") else text_id(str(record.get("abstract") or record.get("document")))
        )
        return Parsed(place, document_from_record(record, default_id))
    columns = choose_columns(record, options)
    note_columns(source, record, columns)
    if "abstract" not in source.columns:
        return LeftOut(place, no_abstracts(record))
    used = {header for headers in columns.values() for header in headers}
    for key in record.keys() - used:
        if isinstance(record[key], list | dict) and record[key]:
            source.drop(f'values of "{key}"')
    return abstract_from(place, record, columns)
