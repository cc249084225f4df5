"""Any system's predictions, lined up with the gold documents."""

from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from extraction.errors import InputError
from extraction.events import Document, Event
from extraction.formats.scievents import events_from_records, read_json


def read_predictions(path: Path, gold: Sequence[Document]) -> list[tuple[Event, ...] | None]:
    """The events for each gold document, or None where the file has nothing for it.

    The file holds whole documents, `{"doc_id", "events"}` objects, or lists of events in the gold's order.
    """
    records = read_json(path)
    if not isinstance(records, list) or not all(isinstance(record, dict | list) for record in records):
        raise InputError(f"{path}: predictions are an array of documents, or of lists of events")
    found: list[tuple[Event, ...] | None] = [None] * len(gold)
    for number, (place, record) in enumerate(zip(_places(path, records, gold), records, strict=True), 1):
        try:
            found[place] = _events(record, gold[place])
        except InputError as error:
            raise InputError(f"{path}, record {number} ({gold[place].doc_id}): {error}") from error
    return found


def _places(path: Path, records: list[Any], gold: Sequence[Document]) -> list[int]:
    if not all(isinstance(record, dict) and "doc_id" in record for record in records):
        if len(records) != len(gold):
            raise InputError(
                f"{path}: without `doc_id`s, it needs one entry for each of the {len(gold):,} gold documents, "
                f"and it has {len(records):,}"
            )
        return list(range(len(gold)))
    unused: dict[str, deque[int]] = defaultdict(deque)
    for place, document in enumerate(gold):
        unused[document.doc_id].append(place)
    places = []
    for number, record in enumerate(records, 1):
        name = str(record["doc_id"])
        if not unused.get(name):
            fault = "is predicted twice" if name in unused else "is not in the gold file"
            raise InputError(f"{path}, record {number}: the document {name} {fault}")
        places.append(unused[name].popleft())
    return places


def _events(record: Any, gold: Document) -> tuple[Event, ...]:
    if isinstance(record, list):
        return events_from_records(record, gold.tokens)
    if "events" not in record:
        raise InputError("it has no `events`")
    tokens = record.get("document")
    if isinstance(tokens, list) and [str(token).lower() for token in tokens] != [
        t.lower() for t in gold.tokens
    ]:
        raise InputError("its tokens differ from the gold document's, so their offsets cannot be compared")
    return events_from_records(record["events"] or [], gold.tokens)
