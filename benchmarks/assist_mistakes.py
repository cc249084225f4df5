"""Planting mistakes in annotations, to see whether a model's doubts find them."""

from collections.abc import Callable, Sequence
from random import Random
from typing import get_args

from msgspec.structs import replace

from extraction.assistance.doubts import doubts, risk
from extraction.events import Argument, Document, Event, Nugget, Schema, diff, explicit_links, validate
from extraction.events.diff import Kind
from extraction.models import Model

KINDS: tuple[Kind, ...] = get_args(Kind)
MISTAKES, TRIES = 3, 200


class Planter:
    """Makes the slips of an annotator who knows the schema: the types and words are such as do occur."""

    def __init__(self, schema: Schema, known: Sequence[Document], random: Random) -> None:
        self.schema, self.random = schema, random
        self.types = [event.type for document in known for event in document.events]

    def plant(self, document: Document) -> Document | None:
        """The document with three conflicts, each of a kind drawn evenly; None if it has no room for them."""
        right = events = explicit_links(document.events)
        size = len(document.tokens)
        for _ in range(TRIES):
            kind, planted = self.random.choice(KINDS), [conflict.kind for conflict in diff(events, right)]
            if len(planted) == MISTAKES:
                return replace(document, events=events)
            for _ in range(TRIES if events else 0):
                tried = self._slip(kind, events, document)
                legal = len(validate(tried, self.schema, size)) <= len(validate(events, self.schema, size))
                if legal and sorted(c.kind for c in diff(tried, right)) == sorted([*planted, kind]):
                    events = tried
                    break
        return None

    def _slip(self, kind: Kind, events: tuple[Event, ...], document: Document) -> tuple[Event, ...]:
        pick, event = self.random.choice, self.random.choice(events)
        word = (pick([i for i, token in enumerate(document.tokens) if token.isalpha()]),)
        if kind == "extra_event":
            return (*events, Event(pick(self.types), word, id=f"x{len(events)}"))
        if kind == "missing_event":
            return _changed(events, event, None)
        if kind == "trigger_span":
            return _changed(events, event, replace(event, trigger=self._stretched(event.trigger)))
        if kind == "event_type":
            return _changed(events, event, replace(event, type=pick(self.types)))
        role = pick(list(self.schema.event_types[event.type]) or [""])
        if kind == "extra_argument":
            other = pick([a for e in events for a in e.arguments] or [Argument("", word)])
            return _changed(
                events, event, replace(event, arguments=(*event.arguments, replace(other, role=role)))
            )
        if not event.arguments:
            return events
        slips: dict[Kind, Callable[[Argument], list[Argument]]] = {
            "missing_argument": lambda a: [],
            "argument_span": lambda a: [replace(a, offsets=self._stretched(a.offsets))],
            "role": lambda a: [replace(a, role=role)],
            "nugget_type": lambda a: [
                replace(a, nugget_type=pick(self.schema.nugget_types or [""]), event_id=None)
            ],
        }
        victim = pick(event.arguments)
        arguments = [new for a in event.arguments for new in (slips[kind](a) if a is victim else [a])]
        return _changed(events, event, replace(event, arguments=tuple(arguments)))

    def _stretched(self, nugget: Nugget) -> Nugget:
        return (
            self.random.choice([(nugget[0] - 1, *nugget), (*nugget, nugget[-1] + 1), nugget[1:], nugget[:-1]])
            or nugget
        )


def _changed(events: Sequence[Event], old: Event, new: Event | None) -> tuple[Event, ...]:
    """With `new` in the place of `old`, in the links to it too."""

    def relinked(event: Event) -> Event:
        arguments = [
            replace(a, offsets=new.trigger, nugget_type=f"E-{new.type}")
            if new and a.event_id == old.id
            else a
            for a in event.arguments
            if new or a.event_id != old.id
        ]
        return replace(event, arguments=tuple(arguments))

    return tuple(relinked(kept) for event in events if (kept := new if event is old else event))


def share_found(
    model: Model, documents: Sequence[Document], known: Sequence[Document], seeds: int
) -> list[float]:
    """For each seed: with mistakes in a fifth of the documents, the percentage of those in the riskiest fifth."""
    clean = [risk(doubts(model, document)) for document in documents]
    fifth, shares = len(documents) // 5, []
    for seed in range(seeds):
        random = Random(seed)
        planter, risks, spoilt = Planter(model.schema, known, random), list(clean), set[int]()
        for index in random.sample(range(len(documents)), len(documents)):
            if len(spoilt) < fifth and (document := planter.plant(documents[index])):
                risks[index] = risk(doubts(model, document))
                spoilt.add(index)
        riskiest = sorted(range(len(documents)), key=lambda index: -risks[index])[:fifth]
        shares.append(100 * len(spoilt.intersection(riskiest)) / len(spoilt))
    return shares
