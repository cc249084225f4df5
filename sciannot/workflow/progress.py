"""How far a project has got, and when it will be done."""

import math
from collections import Counter
from datetime import date, timedelta

from django.db.models import Count, Min
from django.utils import timezone
from msgspec import Struct

from sciannot.corpus.models import Document
from sciannot.projects.models import Project

PACE_DAYS = 14
LONGEST_FORECAST_DAYS = 100 * 365


class Progress(Struct):
    """`pace` is the documents that the team had accepted a day, over the last two weeks or since it began."""

    total: int
    states: dict[str, int]
    gold: int
    uninspected: int
    remaining: int
    pace: float
    finish: date | None


def progress(project: Project) -> Progress:
    states: Counter[str] = Counter(dict.fromkeys(map(str, Document.COUNTED), 0))
    marks: Counter[str] = Counter()
    for state, gold, inspected, count in project.documents.values_list("state", "gold", "inspected").annotate(
        n=Count("*")
    ):
        if state in states:
            states[state] += count
        if state == Document.State.ACCEPTED:
            marks.update(gold=count * gold, uninspected=count * (not inspected and not gold))
    total = states.total() - states[Document.State.SET_ASIDE]
    remaining = total - states[Document.State.ACCEPTED]
    pace = _pace(project)
    days = min(math.ceil(remaining / pace), LONGEST_FORECAST_DAYS) if pace and remaining else None
    finish = None if days is None else timezone.localdate() + timedelta(days=days)
    return Progress(
        total, dict(states), marks["gold"], marks["uninspected"], remaining, round(pace, 2), finish
    )


def _pace(project: Project) -> float:
    now = timezone.now()
    # Imported annotations have no annotator, and say nothing of the team's pace.
    worked = project.documents.filter(state=Document.State.ACCEPTED, annotator__isnull=False)
    recent = worked.filter(accepted_at__gt=now - timedelta(days=PACE_DAYS)).count()
    if not recent:
        return 0
    began = worked.aggregate(first=Min("accepted_at"))["first"]
    return recent / min(PACE_DAYS, (timezone.localdate(now) - timezone.localdate(began)).days + 1)
