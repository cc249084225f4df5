"""Precision, recall and F1, micro-averaged over sets of tuples as the released EXCEEDS scorer does."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from extraction.events.event import Event, Nugget
from extraction.events.forms import is_inconsecutive, is_reversed, overlapped
from extraction.events.links import link_targets

METRICS = ("TI", "TC", "AI", "AC", "EC", "EC-typed")
FORMS = ("inconsecutive", "overlapped", "reversed", "sub_event")

Annotation = Sequence[Event]
Tuples = dict[str, set[tuple[Any, ...]]]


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

    def __add__(self, other: "Score") -> "Score":
        return Score(self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold)

    def rates(self) -> dict[str, float]:
        return {name: round(getattr(self, name), 4) for name in ("precision", "recall", "f1")}


def tuples(events: Annotation) -> Tuples:
    """What each metric compares: (trigger, event type, argument, role, sub-event type), cut to its length."""
    types_at = defaultdict(list)
    for event in events:
        types_at[event.trigger].append(event.type)
    arguments = {(e.trigger, e.type, a.offsets, a.role) for e in events for a in e.arguments}
    return {
        "TI": {(event.trigger,) for event in events},
        "TC": {(event.trigger, event.type) for event in events},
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
    return _score_groups(gold, predicted, lambda events: {"": tuples(events)}).get("") or {
        metric: Score() for metric in METRICS
    }


def score_by_type(gold: Iterable[Annotation], predicted: Iterable[Annotation]) -> dict[str, dict[str, Score]]:
    """TC and AC for each event type."""

    def by_type(events: Annotation) -> dict[str, Tuples]:
        found = tuples(events)
        return {
            code: {metric: {item for item in found[metric] if item[1] == code} for metric in ("TC", "AC")}
            for code in {event.type for event in events}
        }

    return dict(sorted(_score_groups(gold, predicted, by_type).items()))


def score_by_form(gold: Iterable[Annotation], predicted: Iterable[Annotation]) -> dict[str, dict[str, Score]]:
    """For each of FORMS, AC on the arguments of that form and TC on the events that own one."""

    def by_form(events: Annotation) -> dict[str, Tuples]:
        arguments = tuples(events)["AC"]
        tests: list[Callable[[Nugget], bool]] = [
            is_inconsecutive,
            overlapped(events).__contains__,
            is_reversed,
            {event.trigger for event in events}.__contains__,
        ]
        kept = {form: {a for a in arguments if test(a[2])} for form, test in zip(FORMS, tests, strict=True)}
        return {form: {"TC": {item[:2] for item in items}, "AC": items} for form, items in kept.items()}

    return _score_groups(gold, predicted, by_form)


def _score_groups(
    gold: Iterable[Annotation],
    predicted: Iterable[Annotation],
    group: Callable[[Annotation], dict[str, Tuples]],
) -> dict[str, dict[str, Score]]:
    totals: dict[str, dict[str, Score]] = {}
    for gold_events, predicted_events in zip(gold, predicted, strict=True):
        wanted, found = group(gold_events), group(predicted_events)
        for name, metrics in (wanted | found).items():
            for metric in metrics:
                right = wanted[name][metric] if name in wanted else set()
                said = found[name][metric] if name in found else set()
                row = totals.setdefault(name, {})
                row[metric] = row.get(metric, Score()) + Score(len(right & said), len(said), len(right))
    return totals
