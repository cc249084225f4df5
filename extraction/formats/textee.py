"""The JSON Lines of OneIE and TextEE, in which every mention is one run of tokens."""

from collections import Counter
from itertools import pairwise
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import Argument, Document, Event, Nugget, implicit_links
from extraction.events.forms import is_inconsecutive
from extraction.formats.records import UNTYPED, Source, check_event_count, converted, text_id

NAME = "TextEE JSON Lines"
PARENT_KEY = "source_doc_id"
_READ_KEYS = {"entity_mentions", "event_mentions", "tokens", "sentence_starts", "pieces", "token_lens"}


class _Span(Struct):
    start: int
    end: int


class _Entity(_Span):
    id: str | int
    entity_type: str | None = None


class _Argument(Struct):
    role: str
    entity_id: str | int | None = None
    start: int | None = None
    end: int | None = None


class _Event(Struct):
    event_type: str
    trigger: _Span
    arguments: list[_Argument] = []


class _Record(Struct):
    tokens: list[str]
    doc_id: str | int | None = None
    wnd_id: str | int | None = None
    sent_id: str | int | None = None
    text: str | None = None
    sentence: str | None = None
    sentence_starts: list[int] = []
    entity_mentions: list[_Entity] = []
    event_mentions: list[_Event] = []
    title: str | None = None
    venue: str | None = None
    publication_year: int | None = None


def document_from_record(record: dict[str, Any], source: Source) -> Document:
    read = converted(record, _Record)
    check_event_count(len(read.event_mentions))
    text = read.text or read.sentence or " ".join(read.tokens)
    ids = [str(name) for name in (read.wnd_id, read.sent_id, read.doc_id) if name not in (None, "")]
    document = Document.from_tokens(
        ids[0] if ids else text_id(text),
        read.tokens,
        text,
        (),
        title=read.title or "",
        venue=read.venue or "",
        year=read.publication_year,
        extra={PARENT_KEY: ids[-1]} if len(set(ids)) > 1 else {},
    )
    size, spans = len(read.tokens), document.spans
    starts = sorted({0, size, *(start for start in read.sentence_starts if 0 < start < size)})
    sentences = tuple(text[spans[start][0] : spans[end - 1][1]] for start, end in pairwise(starts))
    entities = {entity.id: entity for entity in read.entity_mentions}
    events = tuple(_event(number, each, entities, size) for number, each in enumerate(read.event_mentions, 1))
    used = {argument.entity_id for event in read.event_mentions for argument in event.arguments}
    source.drop("entities that fill no role", len(entities.keys() - used))
    for key in record.keys() - _READ_KEYS:
        if isinstance(record[key], list):
            source.drop(key.replace("_", " "), len(record[key]))
    return replace(document, sentences=sentences, events=events)


def _event(number: int, read: _Event, entities: dict[str | int, _Entity], size: int) -> Event:
    def nugget(what: str, start: int, end: int) -> Nugget:
        if not 0 <= start < end <= size:
            raise InputError(
                f"event {number} ({read.event_type}): {what} runs from {start} to {end}, "
                f"outside the text's {size} tokens"
            )
        return tuple(range(start, end))

    arguments = []
    for argument in read.arguments:
        entity = None if argument.entity_id is None else entities.get(argument.entity_id)
        start, end = (entity.start, entity.end) if entity else (argument.start, argument.end)
        if start is None or end is None:
            raise InputError(
                f"event {number} ({read.event_type}): {argument.role} names the entity "
                f"{argument.entity_id}, which the record does not have"
            )
        kind = entity.entity_type if entity and entity.entity_type != UNTYPED else None
        arguments.append(Argument(argument.role, nugget(argument.role, start, end), kind or None))
    return Event(
        read.event_type, nugget("the trigger", read.trigger.start, read.trigger.end), tuple(arguments)
    )


def document_record(document: Document, lost: Counter[str]) -> dict[str, Any]:
    """A sub-event is written as an entity on its trigger, of type `E-` and its event type."""
    entities: dict[tuple[Nugget, str | None], dict[str, Any]] = {}

    def span(nugget: Nugget) -> dict[str, Any]:
        return {
            "text": " ".join(document.tokens[i] for i in nugget),
            "start": nugget[0],
            "end": nugget[-1] + 1,
        }

    def argument_record(argument: Argument) -> dict[str, Any]:
        name = f"{document.doc_id}-E{len(entities)}"
        entity = entities.setdefault(
            (argument.offsets, argument.nugget_type),
            {"id": name, "entity_type": argument.nugget_type or UNTYPED, **span(argument.offsets)},
        )
        lost["links to one of several events on a trigger (the first is meant on reading)"] += bool(
            argument.event_id
        )
        return {"entity_id": entity["id"], "role": argument.role, **span(argument.offsets)}

    events = []
    for number, event in enumerate(implicit_links(document.events)):
        if is_inconsecutive(event.trigger):
            lost["events with an inconsecutive or reversed trigger"] += 1
            continue
        flat = [argument for argument in event.arguments if not is_inconsecutive(argument.offsets)]
        lost["inconsecutive or reversed arguments"] += len(event.arguments) - len(flat)
        events.append(
            {
                "id": f"{document.doc_id}-EV{number}",
                "event_type": event.type,
                "trigger": span(event.trigger),
                "arguments": [argument_record(argument) for argument in flat],
            }
        )
    return {
        "doc_id": document.extra.get(PARENT_KEY, document.doc_id),
        "wnd_id": document.doc_id,
        "text": document.text,
        "lang": "en",
        "tokens": document.tokens,
        "sentence_starts": document.sentence_starts,
        "entity_mentions": list(entities.values()),
        "event_mentions": events,
        "title": document.title,
        "venue": document.venue,
        "publication_year": document.year,
    }
