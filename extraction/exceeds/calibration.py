"""Turning the grid's probabilities into confidences, and choosing thresholds, both on dev."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from math import exp, log, prod, sumprod

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from extraction.events import Argument, Event, Schema, score
from extraction.events.forms import is_inconsecutive
from extraction.events.scores import tuples
from extraction.exceeds.decoding import Candidate, Filler, outer_fragments
from extraction.exceeds.selection import confident
from extraction.models import Precision

_THRESHOLDS = {
    "event_threshold": [step / 40 for step in range(9, 23)],
    "argument_threshold": [step / 40 for step in range(5, 19)],
}
_FEWEST_BROKEN, _LEAST_CONFIDENCE = 10, 0.04
_STIFFNESS = 3.0
"""How firmly the weights are held to their defaults, so that a small dev set moves them little."""


class Decoding(Struct, frozen=True):
    """Two logistic regressions, over `_event_features` and `_filler_features`, and what goes with them."""

    event_weights: tuple[float, ...] = (-0.4, 0.6, -1.2, 0.5)
    argument_weights: tuple[float, ...] = (0.0, 0.6, -1.0, -0.6, 0.5, 0.0, 1.0)
    event_threshold: float = 0.375
    argument_threshold: float = 0.275
    broken_threshold: float = 0.075
    """For inconsecutive arguments. F1 peaks where the threshold is half of it, and theirs is low."""
    precision: Precision = "float32"

    def events(self, candidates: Sequence[Candidate]) -> list[Event]:
        """Every candidate with its confidence. An argument's is that of its whole AC tuple."""
        events = []
        for candidate, features in zip(candidates, _event_features(candidates), strict=True):
            confidence = _logistic(self.event_weights, features)
            arguments = self.arguments(candidate.fillers, confidence)
            events.append(Event(candidate.type, candidate.trigger, arguments, None, round(confidence, 4)))
        return events

    def arguments(self, fillers: Sequence[Filler], given: float = 1.0) -> tuple[Argument, ...]:
        confidences = [given * _logistic(self.argument_weights, row) for row in _filler_features(fillers)]
        return tuple(
            Argument(filler.role, filler.offsets, filler.nugget_type, None, round(confidence, 4))
            for filler, confidence in zip(fillers, confidences, strict=True)
        )

    def select(self, events: Sequence[Event], schema: Schema) -> tuple[Event, ...]:
        return confident(events, schema, self.event_threshold, self.argument_threshold, self.broken_threshold)


def calibrate(gold: Sequence[Sequence[Event]], found: Sequence[Sequence[Candidate]]) -> Decoding:
    events: list[tuple[list[float], bool]] = []
    arguments: list[tuple[list[float], bool]] = []
    for annotation, candidates in zip(gold, found, strict=True):
        wanted = tuples(annotation)
        for candidate, features in zip(candidates, _event_features(candidates), strict=True):
            place = (candidate.trigger, candidate.type)
            events.append((features, place in wanted["TC"]))
            if place in wanted["TC"]:
                right = [(*place, f.offsets, f.role) in wanted["AC"] for f in candidate.fillers]
                arguments += zip(_filler_features(candidate.fillers), right, strict=True)
    default = Decoding()
    return replace(
        default,
        event_weights=_fit(events, default.event_weights),
        argument_weights=_fit(arguments, default.argument_weights),
    )


def tune_thresholds(
    decoding: Decoding, gold: Sequence[Sequence[Event]], found: Sequence[Sequence[Candidate]], schema: Schema
) -> Decoding:
    """Each threshold in turn, for the best TC and AC."""
    annotations = [decoding.events(candidates) for candidates in found]
    for name, thresholds in _THRESHOLDS.items():
        results = []
        for threshold in thresholds:
            trial = replace(decoding, **{name: threshold})
            scores = score(gold, [trial.select(events, schema) for events in annotations])
            merit = scores["TC"].f1 + scores["AC"].f1
            # F1 is flat and noisy near its peak, so the default keeps its place against small gains.
            results.append(merit - 3 * abs(threshold - getattr(decoding, name)))
        smooth = np.convolve(np.pad(results, 1, mode="edge"), [0.3, 0.4, 0.3], mode="valid")
        decoding = replace(decoding, **{name: thresholds[int(smooth.argmax())]})
    return replace(decoding, broken_threshold=_broken_threshold(decoding, gold, annotations))


def _broken_threshold(
    decoding: Decoding, gold: Sequence[Sequence[Event]], annotations: Sequence[Sequence[Event]]
) -> float:
    """That which keeps as many inconsecutive arguments as dev has. Too few are right to tune it by their F1."""
    count = sum(is_inconsecutive(a.offsets) for events in gold for event in events for a in event.arguments)
    if count < _FEWEST_BROKEN:
        return decoding.broken_threshold
    kept = (e for events in annotations for e in events if (e.confidence or 0) >= decoding.event_threshold)
    offered = [a.confidence or 0 for event in kept for a in event.arguments if is_inconsecutive(a.offsets)]
    last = nlargest(count, offered)[-1] if offered else decoding.broken_threshold
    return min(max(last, _LEAST_CONFIDENCE), decoding.argument_threshold)


def _event_features(candidates: Sequence[Candidate]) -> list[list[float]]:
    """For each: 1, its logit, the likeliest better candidate on any of its tokens, its best argument."""
    best: dict[int, float] = {}
    rows: dict[int, list[float]] = {}
    for index, candidate in sorted(enumerate(candidates), key=lambda item: -item[1].probability):
        rival = max(best.get(token, 0.0) for token in candidate.trigger)
        support = max((filler.nugget * filler.link for filler in candidate.fillers), default=0.0)
        rows[index] = [1, _logit(candidate.probability), rival, support]
        for token in candidate.trigger:
            best.setdefault(token, candidate.probability)
    return [rows[index] for index in range(len(candidates))]


def _filler_features(fillers: Sequence[Filler]) -> list[list[float]]:
    """For each: 1, its logit, the likeliest better filler of its role on any of its tokens, all the better
    ones together, the nugget's share in the doubt, whether it is inconsecutive, and if so how well its
    outer fragments would fill the role alone."""
    alone = {(f.role, f.offsets[0], f.offsets[-1]): f.nugget * f.link for f in reversed(fillers)}
    best: dict[tuple[str, int], float] = {}
    crowd: dict[str, float] = defaultdict(float)
    rows = []
    for role, offsets, _, nugget, link in fillers:
        rival = max(best.get((role, token), 0.0) for token in offsets)
        broken = is_inconsecutive(offsets)
        parts = prod(alone.get((role, *ends), 0) for ends in outer_fragments(offsets)) if broken else 0
        rows.append(
            [1, _logit(nugget * link), rival, min(crowd[role], 1), link - nugget, broken, parts**0.25]
        )
        crowd[role] += nugget * link
        for token in offsets:
            best.setdefault((role, token), nugget * link)
    return rows


def _fit(examples: Sequence[tuple[list[float], bool]], default: Sequence[float]) -> tuple[float, ...]:
    """Logistic regression with a Gaussian prior at `default`, by a Newton's method that cannot overshoot."""
    weights = prior = np.array(default)
    if examples:
        features, right = np.array([row for row, _ in examples]), np.array([flag for _, flag in examples])
        curvature = np.linalg.inv(features.T @ features / 4 + _STIFFNESS * np.eye(len(prior)))
        for _ in range(200):
            errors = 1 / (1 + np.exp(-features @ weights)) - right
            weights = weights - curvature @ (features.T @ errors + _STIFFNESS * (weights - prior))
    return tuple(weights.round(4).tolist())


def _logit(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return log(probability / (1 - probability))


def _logistic(weights: Sequence[float], features: Sequence[float]) -> float:
    return 1 / (1 + exp(min(-sumprod(weights, features), 50)))
