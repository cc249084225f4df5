"""What suggestions are worth, from the experiment that every project runs by itself.

A document is pre-annotated before its split is drawn, and its annotator sees the result only if the draw says
train. Dev and test documents are thus a random control group, for which we know what would have been shown.
"""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import fmean, variance

from django.db.models import OuterRef, Subquery
from msgspec import Struct
lazy from scipy.special import stdtrit

from extraction.events import score
from sciannot.corpus.models import Document, Revision, Suggestion
from sciannot.projects.models import Project
from sciannot.workflow.models import Purpose, Review, Task

LATEST = 2000


class Estimate(Struct):
    """A mean or a difference of means, and its 95% interval."""

    value: float
    low: float
    high: float


class Contrast(Struct):
    """One measure in both groups. Each estimate needs two documents in its groups."""

    measure: str
    assisted_documents: int
    control_documents: int
    assisted: Estimate | None
    control: Estimate | None
    difference: Estimate | None

    @property
    def clear(self) -> bool:
        return self.difference is not None and not self.difference.low <= 0 <= self.difference.high


class Origins(Struct):
    """Where the events of assisted submissions came from. `model` is None for imported suggestions."""

    model: int | None
    documents: int = 0
    accepted: int = 0
    edited: int = 0
    completed: int = 0
    typed: int = 0
    unused: int = 0


class Worth(Struct):
    contrasts: list[Contrast]
    origins: list[Origins]


MEASURES = {
    "minutes": "Minutes for a document",
    "conflicts": "Conflicts at first inspection",
    "events": "Events in a document",
    "TC": "Triggers that agree with the model (F1)",
    "AC": "Arguments that agree with the model (F1)",
}


def worth(project: Project) -> Worth:
    prepared = Suggestion.objects.filter(
        document=OuterRef("document"), created_at__lte=OuterRef("created_at")
    )
    first_review = Review.objects.filter(assignment=OuterRef("pk"), first_pass=True, inspection__isnull=False)
    rows = list(
        project.assignments.filter(
            task=Task.ANNOTATE, purpose=Purpose.OFFICIAL, document__quota=1, baseline=None
        )
        .annotate(
            prepared=Subquery(prepared.order_by("-id").values("pk")[:1]),
            conflicts=Subquery(first_review.values("counted")[:1]),
            first=Subquery(first_review.values("before")[:1]),
        )
        .filter(submission__isnull=False, prepared__isnull=False)
        .order_by("-id")
        .values(
            "suggestion", "prepared", "first", "submission", "conflicts", "active_seconds", "document__split"
        )[:LATEST]
    )
    suggestions = Suggestion.objects.in_bulk([row["suggestion"] or row["prepared"] for row in rows])
    revisions = Revision.objects.in_bulk([row["first"] or row["submission"] for row in rows])
    samples: dict[str, tuple[list[float], list[float]]] = {measure: ([], []) for measure in MEASURES}
    origins: dict[int | None, Origins] = {}
    for row in rows:
        assisted = row["suggestion"] is not None
        if not assisted and row["document__split"] == Document.Split.TRAIN:
            continue  # suggestions were off, which is not by chance
        suggestion = suggestions[row["suggestion"] or row["prepared"]]
        revision = revisions[row["first"] or row["submission"]]
        suggested, events = suggestion.events_under(project.schema), revision.events_under(project.schema)
        agreement = score([events], [suggested])
        values = {
            "minutes": row["active_seconds"] / 60 or None,
            "conflicts": row["conflicts"],
            "events": len(events),
        }
        values |= {metric: agreement[metric].f1 for metric in ("TC", "AC") if agreement[metric].predicted}
        for measure, value in values.items():
            if value is not None:
                samples[measure][not assisted].append(value)
        if assisted:
            tally = origins.setdefault(suggestion.model, Origins(suggestion.model))
            kinds = Counter(revision.origins.values())
            tally.documents += 1
            tally.accepted += kinds["accepted"]
            tally.edited += kinds["edited"]
            tally.completed += kinds["completed"]
            tally.typed += len(events) - kinds.total()
            tally.unused += len(suggested) - kinds["accepted"] - kinds["edited"]
    return Worth(
        [contrast(MEASURES[name], *groups) for name, groups in samples.items()], list(origins.values())
    )


def contrast(measure: str, assisted: Sequence[float], control: Sequence[float]) -> Contrast:
    return Contrast(
        measure,
        len(assisted),
        len(control),
        _estimate(assisted),
        _estimate(control),
        _estimate(assisted, control),
    )


def _estimate(*groups: Sequence[float]) -> Estimate | None:
    """Student's interval for one group's mean; Welch's for the first mean less the second."""
    if any(len(group) < 2 for group in groups):
        return None
    value = fmean(groups[0]) - sum(map(fmean, groups[1:]))
    spreads = [variance(group) / len(group) for group in groups]
    if not any(spreads):
        return Estimate(value, value, value)
    freedom = sum(spreads) ** 2 / sum(s**2 / (len(g) - 1) for s, g in zip(spreads, groups, strict=True))
    margin = float(stdtrit(freedom, 0.975)) * sqrt(sum(spreads))
    return Estimate(value, value - margin, value + margin)
