"""What to talk about at the weekly meeting."""

from collections import Counter
from datetime import date, datetime, time, timedelta

from django.db.models import Count, Q
from django.utils import timezone
from msgspec import Struct

from sciannot.projects.models import Project
from sciannot.workflow.models import Case, ConflictRecord, Review

FREQUENT, EXAMPLES, QUESTIONS = 10, 3, 50
_GROUP = ("kind", "event_type", "role")


class Example(Struct):
    document: int
    doc_id: str
    author: str
    message: str


class FrequentConflict(Struct):
    kind: str
    event_type: str
    role: str
    count: int
    examples: list[Example]


class Asked(Struct):
    document: int
    words: str
    text: str
    answer: str


class WeeklyReview(Struct):
    week: date
    inspections: int
    returned: int
    conflicts: int
    frequent: list[FrequentConflict]
    questions: list[Asked]


def weekly_review(project: Project, week: date) -> WeeklyReview:
    """`week` is a Monday."""
    start = timezone.make_aware(datetime.combine(week, time()))
    during = {"created_at__gte": start, "created_at__lt": start + timedelta(days=7)}
    outcomes = Counter(dict(project.reviews.filter(**during).values_list("outcome").annotate(n=Count("*"))))
    conflicts = project.conflicts.filter(week=week)
    counts = Counter({row[:3]: row[3] for row in conflicts.values_list(*_GROUP).annotate(n=Count("*"))})
    frequent = {
        group: FrequentConflict(group[0], group[1], group[2], count, [])
        for group, count in counts.most_common(FREQUENT)
    }
    newest = Q(pk__in=[])
    for group in frequent:
        members = conflicts.filter(**dict(zip(_GROUP, group, strict=True)))
        newest |= Q(pk__in=members.order_by("-id").values("pk")[:EXAMPLES])
    document = "review__assignment__document"
    examples = ConflictRecord.objects.filter(newest).order_by("-id")
    for row in examples.values_list(*_GROUP, document, f"{document}__doc_id", "author__username", "message"):
        frequent[row[:3]].examples.append(Example(*row[3:]))
    asked = project.cases.filter(kind=Case.Kind.QUESTION, **during).order_by("-id")
    return WeeklyReview(
        week,
        outcomes[Review.Outcome.ACCEPTED] + outcomes[Review.Outcome.RETURNED],
        outcomes[Review.Outcome.RETURNED],
        counts.total(),
        list(frequent.values()),
        [Asked(*row) for row in asked.values_list("document", "words", "text", "answer")[:QUESTIONS]],
    )
