"""A second pair of eyes: where a model that has not seen an annotation would bet against it."""

from collections.abc import Iterator, Sequence
from math import log

from msgspec import Struct

from extraction.events import Document, Event, Nugget, phrase
from extraction.models import Model

_LEAST = 1e-9
KEPT = 5
SURPRISING = -log(0.05)


class Doubt(Struct, frozen=True):
    surprise: float
    """Minus the logarithm of the probability that the model gives to what the annotator did."""
    message: str
    event: int | None
    """The index of the event in question, or None if it is missing."""
    trigger: Nugget
    argument: Nugget = ()


def doubts(model: Model, document: Document) -> list[Doubt]:
    """The few places in `document.events` that surprise the model most, the worst first."""
    found = [*_unlikely(model, document), *_omitted(model.analyse(document, 0.9).events, document)]
    return sorted((d for d in found if d.surprise > SURPRISING), key=lambda d: -d.surprise)[:KEPT]


def risk(found: Sequence[Doubt]) -> float:
    """How likely an annotation with these doubts is to hold mistakes. Only the order of risks has meaning."""
    return sum(doubt.surprise for doubt in found[:3])


def _surprise(probability: float) -> float:
    return -log(max(probability, _LEAST))


def _unlikely(model: Model, document: Document) -> Iterator[Doubt]:
    for index, event in enumerate(model.rate(document, document.events)):
        name = event.name(document)
        if event.confidence is not None:
            yield Doubt(_surprise(event.confidence), f"{name} is unlikely", index, event.trigger)
        for argument in event.arguments:
            if argument.confidence is None:
                continue
            filler = f"{phrase(argument.offsets, document)} {argument.nugget_type or ''}".rstrip()
            message = f"{name}: {argument.role} {filler} is unlikely"
            yield Doubt(_surprise(argument.confidence), message, index, event.trigger, argument.offsets)


def _omitted(predicted: Sequence[Event], document: Document) -> Iterator[Doubt]:
    places = {(event.type, event.trigger): index for index, event in enumerate(document.events)}
    present = {(e.type, e.trigger, a.role, a.offsets) for e in document.events for a in e.arguments}
    for event in predicted:
        name = event.name(document)
        index, sure = places.get((event.type, event.trigger)), event.confidence or _LEAST
        if index is None:
            yield Doubt(_surprise(1 - sure), f"{name} may be missing", None, event.trigger)
            continue
        for argument in event.arguments:
            if (event.type, event.trigger, argument.role, argument.offsets) not in present:
                message = f"{name}: {argument.role} {phrase(argument.offsets, document)} may be missing"
                surprise = _surprise(1 - (argument.confidence or 0) / sure)
                yield Doubt(surprise, message, index, event.trigger, argument.offsets)
