"""How each annotator is doing."""

from collections import Counter, defaultdict

from django.db.models import Count, Sum
from msgspec import Struct

from sciannot.projects.models import Project
from sciannot.workflow.agreement import f1_scores, summed
from sciannot.workflow.models import WorkKind


class AnnotatorQuality(Struct):
    """`first_pass` is the percentage of inspected documents that were accepted at their first inspection."""

    user: int
    name: str
    removed: bool
    documents: int
    inspected: int
    first_pass: float | None
    conflicts_per_document: float | None
    conflicts: dict[str, int]
    minor: int
    gold_documents: int
    gold: dict[str, float | None] | None
    minutes_per_document: float | None


class QualityReport(Struct):
    """`return_rate` is the percentage of inspections that returned the document."""

    inspections: int
    returned: int
    return_rate: float | None
    annotators: list[AnnotatorQuality]


def ratio(part: float, whole: float, scale: float = 1) -> float | None:
    return round(scale * part / whole, 2) if whole else None


def report(project: Project) -> QualityReport:
    reviews: dict[int, Counter[str]] = defaultdict(Counter)
    grouped = project.reviews.values_list("author", "first_pass", "outcome").annotate(
        n=Count("*"), c=Sum("counted")
    )
    for author, first_pass, outcome, count, conflicts in grouped:
        reviews[author][outcome] += count
        if first_pass:
            reviews[author].update(first=count, passed=count * (outcome == "accepted"), conflicts=conflicts)
    kinds: dict[int, Counter[str]] = defaultdict(Counter)
    for author, kind, minor, count in project.conflicts.values_list("author", "kind", "minor").annotate(
        n=Count("*")
    ):
        kinds[author]["minor" if minor else kind] += count
    gold = summed(project.comparisons.filter(second=None), "first")
    ledger = project.work.values_list("user", "kind").annotate(Sum("documents"), Sum("seconds"))
    work = {
        user: (documents, seconds) for user, kind, documents, seconds in ledger if kind == WorkKind.ANNOTATION
    }

    annotators = []
    for member in project.members.select_related("user").order_by("user__username"):
        user = member.user_id
        documents, seconds = work.get(user, (0, 0))
        if member.annotator or documents or (user,) in gold:
            counts, on_gold, minor = reviews[user], gold.get((user,)), kinds[user].pop("minor", 0)
            annotators.append(
                AnnotatorQuality(
                    user,
                    member.user.username,
                    not member.roles,
                    documents,
                    counts["first"],
                    ratio(counts["passed"], counts["first"], 100),
                    ratio(counts["conflicts"], counts["first"]),
                    dict(kinds[user]),
                    minor,
                    on_gold["documents"] if on_gold else 0,
                    f1_scores(on_gold) if on_gold else None,
                    ratio(seconds / 60, documents),
                )
            )
    total: Counter[str] = sum(reviews.values(), Counter())
    inspections = total["accepted"] + total["returned"]
    return QualityReport(
        inspections, total["returned"], ratio(total["returned"], inspections, 100), annotators
    )
