"""Any system's predictions, lined up with the gold documents."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from io import TextIOWrapper
from pathlib import Path, PurePosixPath
from typing import Any

from extraction.errors import InputError
from extraction.events import Document, Event
from extraction.formats.files import File
from extraction.formats.json_values import values
from extraction.formats.scievents import events_from_records

_SHAPE = "predictions are an array of documents, or of lists of events"


def read_predictions(path: Path, gold: Sequence[Document]) -> list[tuple[Event, ...] | None]:
    """The events for each gold document, or None where the file has nothing for it.

    The file holds whole documents, `{"doc_id", "events"}` objects, or lists of events in the gold's order.
    """
    found: list[tuple[Event, ...] | None] = [None] * len(gold)
    unused: dict[str, deque[int]] = defaultdict(deque)
    for place, document in enumerate(gold):
        unused[document.doc_id].append(place)
    number, by_id = 0, True
    for number, record in enumerate(_records(path), 1):
        named = isinstance(record, dict) and "doc_id" in record
        by_id = named if number == 1 else by_id
        if by_id:
            if not named:
                raise InputError(f"{path}, record {number}: it has no `doc_id`, unlike the first")
            if not unused.get(name := str(record["doc_id"])):
                fault = "is predicted twice" if name in unused else "is not in the gold file"
                raise InputError(f"{path}, record {number}: the document {name} {fault}")
        place = unused[name].popleft() if by_id else number - 1
        try:
            if place < len(gold):
                found[place] = _events(record, gold[place])
        except InputError as error:
            raise InputError(f"{path}, record {number} ({gold[place].doc_id}): {error}") from error
    if not by_id and number != len(gold):
        raise InputError(
            f"{path}: without `doc_id`s, it needs one entry for each of the {len(gold):,} gold documents, "
            f"and it has {number:,}"
        )
    return found


def _records(path: Path) -> Iterator[Any]:
    """One at a time, since parsed JSON takes far more memory than its events."""
    file = File(PurePosixPath(path.name), 0, lambda: path.open("rb"))
    if not path.is_file():  # A pipe can be read only once.
        file = File.of_bytes(path.name, path.read_bytes())
    try:
        if not file.head.lstrip().startswith("["):
            raise InputError(_SHAPE)
        with TextIOWrapper(file.open(), file.encoding) as text:
            for _, record in values(text):
                if not isinstance(record, dict | list):
                    raise InputError(_SHAPE)
                yield record
    except (InputError, UnicodeError) as error:
        raise InputError(f"{path}: {error}") from error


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
