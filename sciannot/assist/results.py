"""How a model version did, for the pages that show and compare versions."""

from collections.abc import Iterator, Sequence
from typing import Any

from extraction.events import Document, Event, diff, score
from extraction.events.excerpts import excerpt
from extraction.events.scores import METRICS, score_by_form, score_by_type
from extraction.events.statistics import FORMS
from sciannot.assist.material import annotated
from sciannot.assist.models import ModelVersion

Result = tuple[Document, tuple[Event, ...]]
"""A document with its right events, and the predicted ones."""


def dev_results(version: ModelVersion) -> dict[int, Result]:
    """By revision, each dev document and the version's prediction, in the names that it was trained with."""
    documents = annotated(version.dev, version.schema)
    return {
        pk: (documents[pk], found)
        for pk, found in zip(version.dev, version.predicted, strict=False)
        if pk in documents
    }


def scores_of(pairs: Sequence[Result]) -> dict[str, Any]:
    gold, predicted = [document.events for document, _ in pairs], [found for _, found in pairs]
    by_form = score_by_form(gold, predicted)
    return {
        "overall": score(gold, predicted),
        "types": score_by_type(gold, predicted),
        "forms": {FORMS[form][1]: scores for form, scores in by_form.items()},
    }


def other_scores(version: ModelVersion) -> Iterator[tuple[str, list[float]]]:
    if version.rival and version.rival_scores:
        label = f"F1 of version {version.rival.number}, then active, on the same documents"
        yield label, [version.rival_scores[metric] for metric in METRICS]
    if test := version.test_scores:
        yield f"F1 on {test['documents']:,} test documents", [test[metric] for metric in METRICS]


def errors(document: Document, predicted: Sequence[Event]) -> Iterator[dict[str, Any]]:
    for conflict in diff(predicted, document.events, document):
        event = conflict.event_after or conflict.event_before
        argument = conflict.argument_after or conflict.argument_before
        assert event is not None
        yield {
            "message": conflict.message,
            "pieces": excerpt(document, event.trigger, argument.offsets if argument else ()),
        }


def side_by_side(
    first: Sequence[Result], second: Sequence[Result]
) -> list[tuple[str, int, float, float, float]]:
    """For each score: its name, the number of right answers, the two F1s and their difference."""
    ours, theirs = scores_of(first), scores_of(second)
    pairs = [(metric, found, theirs["overall"][metric]) for metric, found in ours["overall"].items()]
    pairs += [
        (f"{name}, {metric}", found, theirs[group][name][metric])
        for group in ("forms", "types")
        for name, scores in ours[group].items()
        for metric, found in scores.items()
        if found.gold and name in theirs[group]
    ]
    return [(name, one.gold, one.f1, other.f1, other.f1 - one.f1) for name, one, other in pairs]
