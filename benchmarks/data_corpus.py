"""A corpus of any size for the data benchmarks: real abstracts, with random events at SciEvents' density."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from extraction.events import LINK_PREFIX, SCIEVENTS, Argument, Document, Event, Nugget, validate
from extraction.formats.reading import read

SIZE, EVENTS, ARGUMENTS = 2508, 10, 23


def annotated(shared: Path) -> list[Document]:
    """The longest abstracts of the ACL Anthology files, each with 10 events and 23 arguments."""
    documents = read([shared / "data" / "acl-anthology"]).documents()
    longest = sorted(documents, key=lambda document: -len(document.tokens))[:SIZE]
    draw = random.Random(1)
    return [replace(document, events=_events(draw, len(document.tokens))) for document in longest]


def copies(documents: list[Document], count: int, first: int = 0) -> Iterator[Document]:
    """`count` documents, each with an id and a last word of its own, so that none is a duplicate."""
    for word in (f"copy{number}" for number in range(first, first + count)):
        document = original(documents, word)
        yield replace(document, doc_id=word, text=f"{document.text} {word}", tokens=(*document.tokens, word))


def original(documents: list[Document], copy_id: str) -> Document:
    return documents[int(copy_id.removeprefix("copy")) % len(documents)]


def _events(draw: random.Random, size: int) -> tuple[Event, ...]:
    codes = draw.choices(list(SCIEVENTS.event_types), k=EVENTS)
    triggers = [(offset,) for offset in draw.sample(range(size), EVENTS)]
    arguments: list[list[Argument]] = [[] for _ in codes]
    for number in range(ARGUMENTS):
        owner = number % EVENTS
        legal = partial(SCIEVENTS.allows, codes[owner])
        roles = SCIEVENTS.event_types[codes[owner]]
        links = [
            Argument(role, triggers[child], LINK_PREFIX + codes[child])
            for role, child in product(roles, range(owner + 1, EVENTS))
            if number < EVENTS // 3 and legal(role, LINK_PREFIX + codes[child])
        ]
        role, kind = draw.choice([pair for pair in product(roles, SCIEVENTS.nugget_types) if legal(*pair)])
        arguments[owner].append(draw.choice(links or [Argument(role, _nugget(draw, size), kind)]))
    events = tuple(map(Event, codes, triggers, map(tuple, arguments), strict=True))
    return _events(draw, size) if validate(events, SCIEVENTS, size) else events


def _nugget(draw: random.Random, size: int) -> Nugget:
    start = draw.randrange(size - 10)
    run = tuple(range(start, start + draw.randint(1, 6)))
    return draw.choices([run, (*run, start + 8), (start + 8, *run)], [96, 3, 1])[0]
