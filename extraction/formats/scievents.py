"""SciEvents JSON: the dataset's own format, read and written without loss."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec
from msgspec import Meta, Struct

from extraction.errors import InputError
from extraction.events import MAX_EVENTS, Argument, Document, Event, Nugget, Schema
from extraction.events.validation import offsets_fault
from extraction.formats.columns import cell_text
from extraction.formats.records import check_event_count, converted
from extraction.formats.replacing import replacing


class NuggetRecord(Struct, kw_only=True):
    """Token indices in reading order. Answers also carry `tokens` and `text`."""

    offsets: Nugget


class ArgumentRecord(NuggetRecord, kw_only=True):
    argument_type: str
    nugget_type: str | None = None
    event_id: str | int | None = None
    confidence: float | None = None

    def argument(self, extra: dict[str, Any] | None = None) -> Argument:
        event_id = None if self.event_id is None else str(self.event_id)
        return Argument(self.argument_type, self.offsets, self.nugget_type, event_id, self.confidence, extra)


class EventRecord(Struct, kw_only=True):
    event_type: str
    trigger: NuggetRecord
    arguments: list[ArgumentRecord] = []
    id: str | int | None = None
    confidence: float | None = None

    def event(self) -> Event:
        arguments = tuple([argument.argument() for argument in self.arguments])
        name = None if self.id is None else str(self.id)
        return Event(self.event_type, self.trigger.offsets, arguments, name, self.confidence)


EventRecords = Annotated[list[EventRecord], Meta(max_length=MAX_EVENTS)]


class _DocumentRecord(Struct):
    doc_id: str | int | None = None
    title: str | None = None
    abstract: str | None = None
    venue: str | None = None
    publication_year: int | None = None
    sentences: list[str] | None = None
    document: list[str] | None = None
    events: list[Any] | None = None


_NUGGET_KEYS = {"offsets", "tokens", "text"}
_ARGUMENT_KEYS = {*_NUGGET_KEYS, *ArgumentRecord.__struct_fields__}
_EVENT_KEYS = set(EventRecord.__struct_fields__)
_DOCUMENT_KEYS = set(_DocumentRecord.__struct_fields__)


def document_from_record(record: Any, default_id: str = "") -> Document:
    """One parsed document. Events that break a schema are kept; only offsets outside the text refuse it."""
    read = converted(record, _DocumentRecord)
    doc_id = default_id if read.doc_id in (None, "") else str(read.doc_id)
    fields = {
        "title": read.title or "",
        "venue": read.venue or "",
        "year": read.publication_year,
        "extra": _unknown(record, _DOCUMENT_KEYS),
    }
    if read.document:
        text = read.abstract or None
        document = Document.from_tokens(doc_id, read.document, text, read.sentences, **fields)
    else:
        document = Document.from_text(doc_id, read.abstract or "", read.sentences, **fields)
    if not document.tokens:
        raise InputError("it has no text under `abstract` or `document`")
    return msgspec.structs.replace(document, events=events_from_records(read.events or [], document.tokens))


def events_from_records(records: Any, tokens: Sequence[str]) -> tuple[Event, ...]:
    """Parsed events of a document with these tokens. Keys that we do not know are kept in `extra`."""
    check_event_count(len(records) if isinstance(records, list) else 0)
    word_at = dict(enumerate(tokens))
    events: list[Event] = []
    for read, record in zip(converted(records, list[EventRecord]), records, strict=True):
        try:
            extra = _unknown(record, _EVENT_KEYS)
            if trigger_extra := _nugget_extra(read.trigger.offsets, record["trigger"], _NUGGET_KEYS, word_at):
                extra["trigger"] = trigger_extra
            arguments = [
                argument.argument(_nugget_extra(argument.offsets, source, _ARGUMENT_KEYS, word_at))
                for argument, source in zip(read.arguments, record.get("arguments", ()), strict=True)
            ]
        except InputError as error:
            raise InputError(f"event {len(events) + 1} ({read.event_type}): {error}") from None
        name = None if read.id is None else str(read.id)
        events.append(
            Event(
                read.event_type, read.trigger.offsets, tuple(arguments), name, read.confidence, extra or None
            )
        )
    return tuple(events)


def document_record(document: Document) -> dict[str, Any]:
    record: dict[str, Any] = {
        "doc_id": document.doc_id,
        "title": document.title,
        "abstract": document.text,
        "venue": document.venue,
    }
    if document.year is not None:
        record["publication_year"] = document.year
    record["sentences"] = list(document.sentences)
    record["document"] = list(document.tokens)
    record["events"] = event_records(document.events, document.tokens)
    return record | document.extra


def event_records(events: Iterable[Event], tokens: Sequence[str]) -> list[dict[str, Any]]:
    records = []
    for event in events:
        record: dict[str, Any] = {
            "event_type": event.type,
            "trigger": _nugget_record(event.trigger, tokens),
            "arguments": [argument_record(argument, tokens) for argument in event.arguments],
        }
        if event.id is not None:
            record["id"] = event.id
        if event.confidence is not None:
            record["confidence"] = event.confidence
        if event.extra:
            record |= event.extra | {"trigger": record["trigger"] | event.extra.get("trigger", {})}
        records.append(record)
    return records


def argument_record(argument: Argument, tokens: Sequence[str]) -> dict[str, Any]:
    record = _nugget_record(argument.offsets, tokens)
    record["argument_type"] = argument.role
    if argument.nugget_type is not None:
        record["nugget_type"] = argument.nugget_type
    if argument.event_id is not None:
        record["event_id"] = argument.event_id
    if argument.confidence is not None:
        record["confidence"] = argument.confidence
    return record | argument.extra if argument.extra else record


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error


def read_documents(path: Path) -> list[Document]:
    records = _read_json(path)
    if not isinstance(records, list):
        raise InputError(f"{path}: SciEvents JSON is an array of documents")
    documents = []
    for number, record in enumerate(records, 1):
        try:
            documents.append(document_from_record(record, f"{path.stem}-{number}"))
        except InputError as error:
            raise InputError(f"{path}, record {number}: {error}") from error
    return documents


def write_documents(documents: Iterable[Document], path: Path) -> int:
    """Write a JSON array, and return how many documents it holds. A failure leaves `path` as it was."""
    with replacing(path) as file:
        return write_array(documents, file)


def write_array(documents: Iterable[Document], file: IO[bytes]) -> int:
    """A JSON array with one document on each line."""
    count = 0
    file.write(b"[")
    for count, document in enumerate(documents, 1):
        file.write((b",\n" if count > 1 else b"\n") + msgspec.json.encode(document_record(document)))
    file.write(b"\n]\n")
    return count


def read_schema(path: Path) -> Schema:
    ontology = _read_json(path)
    try:
        return Schema.from_ontology(ontology)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _unknown(record: dict[str, Any], known: set[str]) -> dict[str, Any]:
    return {} if known.issuperset(record) else {key: record[key] for key in record if key not in known}


def _nugget_record(nugget: Nugget, tokens: Sequence[str]) -> dict[str, Any]:
    words = [tokens[offset] for offset in nugget]
    return {"text": " ".join(words), "tokens": words, "offsets": list(nugget)}


def _nugget_extra(
    offsets: Nugget, record: dict[str, Any], known: set[str], word_at: dict[int, str]
) -> dict[str, Any] | None:
    """Unknown keys, and `tokens` or `text` where they are not what the offsets give."""
    try:
        words = [word_at[offsets[0]]] if len(offsets) <= 1 else [*map(word_at.__getitem__, offsets)]
    except LookupError:
        fault = offsets_fault(offsets, len(word_at))
        raise InputError(f"{record.get('argument_type', 'the trigger')} {fault}") from None
    text = " ".join(words)
    if record.get("tokens", words) == words and record.get("text", text) == text:
        return None if known.issuperset(record) else _unknown(record, known)
    _check_words(record, text)
    found = {"tokens": words, "text": text}
    return _unknown(record, known) | {
        key: record[key] for key in found if record.get(key, found[key]) != found[key]
    }


def _check_words(record: dict[str, Any], found: str) -> None:
    """A nugget may be written in another case, spacing or order, but not with other letters."""

    def letters(text: str) -> list[str]:
        return sorted(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))

    written = [cell_text(record[key]) for key in ("text", "tokens") if record.get(key)]
    if written and letters(found) not in map(letters, written):
        raise InputError(
            f"the offsets of {record.get('argument_type', 'the trigger')} give “{found[:60]}”, not "
            f"“{written[0][:60]}”; they must count from 0, in the tokens under `document`"
        )
