"""Agreement between blind annotations, and scores on gold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from django.db.models import Count, QuerySet, Sum
from msgspec import Struct

from extraction.events.agreement import kappa
from extraction.events.scores import PAPER_METRICS
from sciannot.projects.models import Project
from sciannot.workflow.models import Comparison, Confusion

COUNTS = [f"{name.lower()}_{part}" for name in PAPER_METRICS for part in ("shared", "total")]

_Cells = Counter[tuple[str, str]]


class Agreement(Struct, kw_only=True):
    """Micro-averaged F1 in percent, None where neither side had such a tuple. Kappa is on event types."""

    documents: int
    scores: dict[str, float | None]
    kappa: float | None = None


class PairAgreement(Agreement, kw_only=True):
    first: str
    second: str


class WeekAgreement(Agreement, kw_only=True):
    week: date


class AgreementReport(Struct):
    overall: Agreement | None
    pairs: list[PairAgreement]
    weeks: list[WeekAgreement]


def f1_scores(counts: Mapping[str, int]) -> dict[str, float | None]:
    totals = {
        name: (counts[f"{name.lower()}_shared"], counts[f"{name.lower()}_total"]) for name in PAPER_METRICS
    }
    return {
        name: round(200 * shared / total, 2) if total else None for name, (shared, total) in totals.items()
    }


def summed(comparisons: QuerySet[Comparison], *keys: str) -> dict[tuple[Any, ...], dict[str, int]]:
    """For each value of `keys`, the number of `documents` and the sum of each count."""
    sums = {f"sum_{name}": Sum(name) for name in COUNTS}
    rows = (
        comparisons.values(*keys).annotate(documents=Count("document", distinct=True), **sums).order_by(*keys)
    )
    return {
        tuple(row[key] for key in keys): {"documents": row["documents"]}
        | {name: row[f"sum_{name}"] for name in COUNTS}
        for row in rows
    }


def _type_cells(project: Project, round_id: int | None, *keys: str) -> dict[tuple[Any, ...], _Cells]:
    cells = project.confusions.filter(level=Confusion.Level.EVENT_TYPE, gold__in=[False])
    if round_id:
        cells = cells.filter(comparison__round=round_id)
    groups: dict[tuple[Any, ...], _Cells] = defaultdict(Counter)
    columns = [*(f"comparison__{key}" for key in keys), "first", "second"]
    for *group, first, second, count in cells.values_list(*columns).annotate(Sum("count")):
        groups[tuple(group)][first, second] = count
    return groups


def _figures(counts: Mapping[str, int], cells: Iterable[_Cells]) -> dict[str, Any]:
    value = kappa(sum(cells, Counter()))
    return {"documents": counts["documents"], "scores": f1_scores(counts), "kappa": value and round(value, 4)}


def _blind(project: Project, round_id: int | None) -> QuerySet[Comparison]:
    return project.comparisons.filter(second__isnull=False, **({"round": round_id} if round_id else {}))


def overall(project: Project, round_id: int | None = None) -> Agreement | None:
    """Over every pair on every document that was labelled blind; or over one pilot round."""
    for counts in summed(_blind(project, round_id), "project").values():
        return Agreement(**_figures(counts, _type_cells(project, round_id).values()))
    return None


def by_pair(project: Project, round_id: int | None = None) -> list[PairAgreement]:
    names = dict(project.members.values_list("user", "user__username"))
    cells = _type_cells(project, round_id, "first", "second")
    return [
        PairAgreement(first=names[first], second=names[second], **_figures(counts, [cells[first, second]]))
        for (first, second), counts in summed(_blind(project, round_id), "first", "second").items()
    ]


def by_week(project: Project) -> list[WeekAgreement]:
    cells = _type_cells(project, None, "week")
    return [
        WeekAgreement(week=key[0], **_figures(counts, [cells[key]]))
        for key, counts in summed(_blind(project, None), "week").items()
    ]


def report(project: Project) -> AgreementReport:
    return AgreementReport(overall(project), by_pair(project), by_week(project))
