"""Precision, recall and F1, micro-averaged over sets of tuples as the released EXCEEDS scorer does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from extraction.events.event import Event
from extraction.events.forms import is_inconsecutive, is_reversed, overlapped
from extraction.events.links import link_targets

PAPER_METRICS = ("TI", "TC", "AI", "AC", "EC")
METRICS = (*PAPER_METRICS, "EC-typed")

Annotation = Sequence[Event]
Tuples = set[tuple[Any, ...]]


class Score(Struct):
    """Counts of tuples. The rates are percentages, and 0 where nothing was there to count."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.predicted + self.gold) if self.correct else 0.0

    def count(self, gold: Tuples, predicted: Tuples) -> None:
        """Add one document's tuples."""
        self.correct += len(gold & predicted)
        self.predicted += len(predicted)
        self.gold += len(gold)

    def __add__(self, other: Score) -> Score:
        return Score(self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold)

    def rates(self) -> dict[str, float]:
        return {name: round(getattr(self, name), 4) for name in ("precision", "recall", "f1")}


def tuples(events: Annotation) -> dict[str, Tuples]:
    """What each metric compares: (trigger, event type, argument, role, sub-event type), cut to its length."""
    types_at = defaultdict(list)
    for event in events:
        types_at[event.trigger].append(event.type)
    arguments = _arguments(events)
    return {
        "TI": {(trigger,) for trigger in types_at},
        "TC": _triggers(events),
        "AI": {argument[:3] for argument in arguments},
        "AC": arguments,
        "EC": {argument for argument in arguments if argument[2] in types_at},
        "EC-typed": {
            (event.trigger, event.type, argument.offsets, argument.role, sub_type)
            for event, targets in zip(events, link_targets(events), strict=True)
            for argument, target in zip(event.arguments, targets, strict=True)
            for sub_type in (types_at.get(argument.offsets, ()) if target is None else [events[target].type])
        },
    }


def score(gold: Iterable[Annotation], predicted: Iterable[Annotation]) -> dict[str, Score]:
    """Each of METRICS, over two annotations of the same documents in the same order."""
    totals = {metric: Score() for metric in METRICS}
    for wanted, found in zip(map(tuples, gold), map(tuples, predicted), strict=True):
        for metric, total in totals.items():
            total.count(wanted[metric], found[metric])
    return totals


def f1_by_metric(gold: Iterable[Annotation], predicted: Iterable[Annotation]) -> dict[str, float]:
    """As a model's card holds them."""
    return {metric: round(result.f1, 2) for metric, result in score(gold, predicted).items()}


def score_by_type(gold: Iterable[Annotation], predicted: Iterable[Annotation]) -> dict[str, dict[str, Score]]:
    """TC and AC for each event type."""
    return dict(sorted(_score_groups(gold, predicted, _by_type).items()))


def score_by_form(gold: Iterable[Annotation], predicted: Iterable[Annotation]) -> dict[str, dict[str, Score]]:
    """For each complex form, AC on the arguments of that form and TC on the events that own one."""
    return _score_groups(gold, predicted, _by_form)


def _triggers(events: Annotation) -> Tuples:
    return {(event.trigger, event.type) for event in events}


def _arguments(events: Annotation) -> Tuples:
    return {(e.trigger, e.type, a.offsets, a.role) for e in events for a in e.arguments}


_Groups = Mapping[str, tuple[Tuples, Tuples]]
"""Each group's TC and AC tuples."""


def _by_type(events: Annotation) -> _Groups:
    groups: dict[str, tuple[Tuples, Tuples]] = defaultdict(lambda: (set(), set()))
    for trigger in _triggers(events):
        groups[trigger[1]][0].add(trigger)
    for argument in _arguments(events):
        groups[argument[1]][1].add(argument)
    return groups


def _by_form(events: Annotation) -> _Groups:
    arguments = _arguments(events)
    crossing, triggers = overlapped(events), {event.trigger for event in events}
    inconsecutive = {argument for argument in arguments if is_inconsecutive(argument[2])}
    forms = {
        "inconsecutive": inconsecutive,
        "overlapped": {argument for argument in arguments if argument[2] in crossing},
        "reversed": {argument for argument in inconsecutive if is_reversed(argument[2])},
        "sub_event": {argument for argument in arguments if argument[2] in triggers},
    }
    return {form: ({argument[:2] for argument in found}, found) for form, found in forms.items()}


def _score_groups(
    gold: Iterable[Annotation], predicted: Iterable[Annotation], group: Callable[[Annotation], _Groups]
) -> dict[str, dict[str, Score]]:
    totals: dict[str, dict[str, Score]] = defaultdict(lambda: {"TC": Score(), "AC": Score()})
    nothing: tuple[Tuples, Tuples] = (set(), set())
    for wanted, found in zip(map(group, gold), map(group, predicted), strict=True):
        for name in {**wanted, **found}:
            right, said, row = wanted.get(name, nothing), found.get(name, nothing), totals[name]
            row["TC"].count(right[0], said[0])
            row["AC"].count(right[1], said[1])
    return dict(totals)
