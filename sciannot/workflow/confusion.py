"""Confusion matrices, and the documents behind each cell."""

from collections import Counter
from typing import Literal

from django.db.models import Count, Q, QuerySet, Sum
from msgspec import Struct

from extraction.events.agreement import ABSENT
from sciannot.corpus.models import Document
from sciannot.projects.models import Project
from sciannot.workflow.models import ConflictRecord, Confusion

Level = Literal["event_type", "role", "nugget_type"]
Between = Literal["inspection", "annotators", "gold"]

_KINDS = {
    "event_type": ["event_type", "missing_event", "extra_event"],
    "role": ["role", "missing_argument", "extra_argument"],
    "nugget_type": ["nugget_type"],
}


class Matrix(Struct):
    """`counts[i][j]`: the annotator said `labels[i]`, and the other side `labels[j]`. "" is nothing marked.

    Between annotators it is symmetric. From inspections it holds only the corrections, so no diagonal.
    """

    labels: list[str]
    counts: list[list[int]]


def _corrections(project: Project, level: Level) -> QuerySet[ConflictRecord]:
    return project.conflicts.filter(kind__in=_KINDS[level])


def _compared(project: Project, level: Level, between: Between) -> QuerySet[Confusion]:
    return project.confusions.filter(level=level, gold__in=[between == "gold"])


def matrix(project: Project, level: Level, between: Between) -> Matrix:
    if between == "inspection":
        rows = list(_corrections(project, level).values_list("was", "now").annotate(n=Count("*")))
    else:
        rows = list(_compared(project, level, between).values_list("first", "second").annotate(Sum("count")))
    cells = Counter({(first, second): count for first, second, count in rows})
    if between == "annotators":
        cells += Counter(
            {(second, first): count for (first, second), count in cells.items() if first != second}
        )
    labels = sorted({label for cell in cells for label in cell}, key=lambda label: (label == ABSENT, label))
    return Matrix(labels, [[cells[row, column] for column in labels] for row in labels])


def documents_behind(
    project: Project, level: Level, between: Between, row: str, column: str
) -> QuerySet[Document]:
    if between == "inspection":
        ids = _corrections(project, level).filter(was=row, now=column).values("review__assignment__document")
        return Document.objects.filter(pk__in=ids)
    cell = Q(first=row, second=column)
    if between == "annotators":
        cell |= Q(first=column, second=row)
    return Document.objects.filter(
        pk__in=_compared(project, level, between).filter(cell).values("comparison__document")
    )
