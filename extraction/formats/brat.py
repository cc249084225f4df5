"""Reading brat standoff: a `.txt` with its `.ann`, or with the `.a1` and `.a2` of the BioNLP shared tasks."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from extraction.errors import InputError
from extraction.events import (
    LINK_PREFIX,
    Argument,
    Document,
    Event,
    Nugget,
    Schema,
    implicit_links,
)
from extraction.events.tokens import Span, token_spans
from extraction.formats.files import File
from extraction.formats.records import UNTYPED, Source, check_event_count
from extraction.formats.text import whole_text

NAME = "brat"
_TEXT_BOUND = re.compile(r"(\S+)\s+(\S+) +(\d{1,9} +\d{1,9}(?: *; *\d{1,9} +\d{1,9})*)(?:\s(.*))?")
_OTHER_LINES = {
    "R": "relations",
    "*": "equivalences",
    "A": "attributes",
    "M": "attributes",
    "N": "normalisations",
    "#": "notes",
}


@dataclass
class _Mention:
    place: str
    type: str
    fragments: list[Span]
    words: str


@dataclass
class _Standoff:
    """Mentions and events by id. An event is its place and its `name:id` pairs, the trigger's first."""

    mentions: dict[str, _Mention] = field(default_factory=dict)
    events: dict[str, tuple[str, list[tuple[str, str]]]] = field(default_factory=dict)


def read_document(
    doc_id: str, text: File, annotations: Sequence[File], source: Source, schema: Schema
) -> Document:
    """`schema` tells a role that ends in a digit, such as Arg2, from a numbered repeat, such as Theme2."""
    standoff = _Standoff()
    for file in annotations:
        _parse(file, standoff, source)
    check_event_count(len(standoff.events))
    whole = whole_text(text)
    _place_mentions(list(standoff.mentions.values()), whole)
    used = {name for _, pairs in standoff.events.values() for _, name in pairs}
    source.drop("entities that fill no role", len(standoff.mentions.keys() - used))
    fragments = (span for mention in standoff.mentions.values() for span in mention.fragments)
    spans = _cut(token_spans(whole), fragments)
    document = Document.from_tokens(doc_id, [whole[start:end].lower() for start, end in spans], whole)
    return replace(document, events=implicit_links(_events(standoff, spans, schema)))


def _parse(file: File, standoff: _Standoff, source: Source) -> None:
    file_name = file.name.name
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            place, line = f"{file_name} line {number}", line.strip()
            name, *fields = line.split() or [""]
            if name in standoff.mentions or name in standoff.events:
                raise InputError(f"{place}: the id {name} is used twice")
            if name.startswith("T") and (match := _TEXT_BOUND.fullmatch(line)):
                numbers = list(map(int, match[3].replace(";", " ").split()))
                fragments = list(zip(numbers[::2], numbers[1::2], strict=True))
                standoff.mentions[name] = _Mention(place, match[2], fragments, match[4] or "")
            elif name.startswith("E") and fields and all(":" in pair for pair in fields):
                standoff.events[name] = place, [pair.rpartition(":")[::2] for pair in fields]
            elif name[:1] in _OTHER_LINES:
                source.drop(_OTHER_LINES[name[0]])
            elif line:
                raise InputError(f"{place}: not a line of brat standoff: {line[:60]}")


def _place_mentions(mentions: list[_Mention], text: str) -> None:
    """Check offsets against the words beside them.

    Tools disagree on whether a byte-order mark and a carriage return count, and files change their line ends
    on the way, so the way of counting that fits every mention is taken.
    """
    for counting in _countings(text):
        if all(_fits(mention, text, counting) for mention in mentions):
            for mention in mentions:
                mention.fragments = [(counting[start], counting[end]) for start, end in mention.fragments]
            return
    wrong = next(mention for mention in mentions if not _fits(mention, text, range(len(text) + 1)))
    found = " ".join(text[start:end] for start, end in wrong.fragments)
    if not all(start < end <= len(text) for start, end in wrong.fragments):
        raise InputError(f"{wrong.place}: the offsets are outside the text's {len(text):,} characters")
    raise InputError(
        f"{wrong.place}: the offsets give “{found[:60]}”, not “{wrong.words[:60]}”; was the text edited?"
    )


def _countings(text: str) -> Iterator[Sequence[int]]:
    """For each way of counting, the place in `text` that each offset means."""
    ends = range(len(text) + 1)
    yield ends
    yield [i for i in ends if text[i : i + 2] != "\r\n"]
    yield [0, *ends]
    yield [i for i in ends for _ in range(1 + (text[i : i + 1] == "\n"))]


def _fits(mention: _Mention, text: str, counting: Sequence[int]) -> bool:
    if not all(start < end < len(counting) for start, end in mention.fragments):
        return False
    found = "".join(text[counting[start] : counting[end]] for start, end in mention.fragments)
    return not mention.words or "".join(found.split()) == "".join(mention.words.split())


def _cut(spans: Sequence[Span], fragments: Iterable[Span]) -> list[Span]:
    """The tokens, cut wherever an annotation starts or ends inside one."""
    pieces = list(spans)
    for edge in sorted({edge for fragment in fragments for edge in fragment}):
        index = bisect_left(pieces, (edge, 0)) - 1
        if index >= 0 and edge < (piece := pieces[index])[1]:
            pieces[index : index + 1] = (piece[0], edge), (edge, piece[1])
    return pieces


def _events(standoff: _Standoff, spans: list[Span], schema: Schema) -> list[Event]:
    starts = [start for start, _ in spans]
    labels = {label for _, pairs in standoff.events.values() for label, _ in pairs[1:]}

    def nugget(name: str, place: str) -> Nugget:
        if (mention := standoff.mentions.get(name)) is None:
            raise InputError(f"{place}: {name} is not defined; a `.a2` file needs its `.a1`")
        ranges = (
            range(bisect_left(starts, start), bisect_left(starts, end)) for start, end in mention.fragments
        )
        if offsets := tuple(dict.fromkeys(offset for run in ranges for offset in run)):
            return offsets
        raise InputError(f"{mention.place}: {name} marks only white space")

    def argument(role: str, name: str, place: str) -> Argument:
        if name in standoff.events:
            child_type, trigger = standoff.events[name][1][0]
            return Argument(role, nugget(trigger, place), LINK_PREFIX + child_type, name)
        offsets, kind = nugget(name, place), standoff.mentions[name].type
        return Argument(role, offsets, None if kind == UNTYPED else kind)

    events = []
    for name, (place, ((event_type, trigger), *pairs)) in standoff.events.items():
        roles = schema.event_types.get(event_type, {})
        arguments = tuple(argument(_role(label, roles, labels), filler, place) for label, filler in pairs)
        events.append(Event(event_type, nugget(trigger, place), arguments, name))
    return events


def _role(label: str, known: Iterable[str], labels: set[str]) -> str:
    """brat numbers a role's repeats from 2, so where `Arg1` occurs the digits belong to the name."""
    fitting = [
        role for role in known if label == role or (label.startswith(role) and label[len(role) :].isdigit())
    ]
    stem = label.rstrip("0123456789")
    return max(fitting, key=len) if fitting else label if not stem or f"{stem}1" in labels else stem
