"""Which predictions to show as suggestions.

The best F1 is the wrong aim. A wrong event costs one key to reject, and a right one saves its whole entry, so
doubtful events are worth showing. A wrong argument costs two actions to remove, and one left out is usually
one key away as a completion, so doubtful arguments are not.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from extraction.events import Argument, Document, Event, Nugget, Schema, align
from extraction.models import Model

LOWEST = 0.05
"""Predict down to this confidence, and every threshold can be tried without predicting again."""

_ENOUGH_EVENTS = 500
_STEPS = [step / 10 for step in range(1, 10)]


class Thresholds(Struct, frozen=True):
    event: float = 0.4
    argument: float = 0.7
    """On an argument's confidence given that its event is right."""


def shown(events: Sequence[Event], thresholds: Thresholds) -> tuple[Event, ...]:
    """The predictions to suggest. Links to events that are left out go too."""
    kept = [event for event in events if (event.confidence or 0) >= thresholds.event]
    targets = {None, *(event.id for event in kept)}

    def worth_showing(event: Event) -> tuple[Argument, ...]:
        least = thresholds.argument * (event.confidence or 0)
        return tuple(a for a in event.arguments if (a.confidence or 0) >= least and a.event_id in targets)

    return tuple(replace(event, arguments=worth_showing(event)) for event in kept)


_Filler = tuple[str, Nugget, str | None]


class Case(NamedTuple):
    """A document's right events, the model's, and the completions that it offers for each right one."""

    gold: Sequence[Event]
    predicted: Sequence[Event]
    completions: Sequence[set[_Filler]]


def cases_of(model: Model, documents: Iterable[Document]) -> list[Case]:
    """The first documents, until they hold enough events to choose two thresholds on."""

    def offered(document: Document, event: Event) -> set[_Filler]:
        guesses = model.complete(document, event.trigger, document.events)
        return {filler for guess in guesses if guess.type == event.type for filler in guess.fillers}

    cases: list[Case] = []
    for document in documents:
        if sum(len(case.gold) for case in cases) >= _ENOUGH_EVENTS:
            break
        completions = [offered(document, event) for event in document.events]
        cases.append(Case(document.events, model.analyse(document, LOWEST).events, completions))
    return cases


def effort(case: Case, schema: Schema, thresholds: Thresholds | None) -> float:
    """About how many clicks and keys lead to the right events; without `thresholds`, with no help at all."""
    suggested = shown(case.predicted, thresholds) if thresholds else ()
    starts = {new: suggested[old] for old, new in align(suggested, case.gold).items()}
    total: float = len(suggested)  # each is accepted or rejected
    for index, event in enumerate(case.gold):
        entry = {
            filler: 1 if thresholds and filler in case.completions[index] else _typing(schema, event, filler)
            for filler in event.fillers
        }
        cost = 2 + sum(entry.values())
        if start := starts.get(index):
            reshaping = (start.type != event.type) + 2 * (start.trigger != event.trigger)
            cost = min(cost, reshaping + _mending(start.fillers, entry))
        total += cost
    return total


def _mending(had: set[_Filler], entry: dict[_Filler, float]) -> float:
    """A wrong argument takes a click and a key, which delete it or, if it is nearly right, put it right."""
    lacking, wrong = sorted(entry.keys() - had, key=str), had - entry.keys()
    for role, offsets, _ in sorted(wrong, key=str):
        if near := [filler for filler in lacking if filler[0] == role and set(filler[1]) & set(offsets)]:
            lacking.remove(near[0])
    return 2 * len(wrong) + sum(entry[filler] for filler in lacking)


def _typing(schema: Schema, event: Event, filler: _Filler) -> float:
    """Select, press the role's digit and, as often as not where there is a choice, change the nugget type."""
    role, _, nugget_type = filler
    legal = schema.event_types.get(event.type, {}).get(role, ())
    choice = nugget_type in schema.nugget_types and len(set(legal) & set(schema.nugget_types)) > 1
    return 2.5 if choice else 2


def least_effort(cases: Sequence[Case], schema: Schema) -> Thresholds:
    """The thresholds that leave the least work on these documents. Of equals, the nearest to the default."""
    usual = Thresholds()
    return min(
        (Thresholds(*pair) for pair in product(_STEPS, _STEPS)),
        key=lambda tried: (
            sum(effort(case, schema, tried) for case in cases),
            abs(tried.event - usual.event) + abs(tried.argument - usual.argument),
        ),
    )
