from datetime import timedelta
from typing import get_args

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from extraction.events.diff import Kind
from sciannot.accounts.models import User
from sciannot.api import read_fields
from sciannot.charts import score_charts
from sciannot.projects.access import project_page
from sciannot.projects.models import DIRECTOR, Project
from sciannot.workflow.api import quality as api
from sciannot.workflow.comparisons import week_of
from sciannot.workflow.models import Confusion
from sciannot.workflow.templatetags.figures import spoken
from sciannot.workflow.views.team import people

KINDS = get_args(Kind)
SHADES = 4


@project_page(DIRECTOR)
def annotators(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    report = api.read_quality(project)
    by_kind = [
        (row, [(kind, row.conflicts.get(kind, 0)) for kind in KINDS])
        for row in report.annotators
        if row.inspected
    ]
    context = {"project": project, "report": report, "kinds": KINDS, "by_kind": by_kind}
    return render(request, "workflow/quality/annotators.html", context)


@project_page(DIRECTOR)
def agreement(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    report = api.read_agreement(project)
    charts = score_charts("week", [(f"{row.week:%d %b}", row.scores) for row in report.weeks])
    context = {"project": project, "report": report, "charts": charts}
    return render(request, "workflow/quality/agreement.html", context)


@project_page(DIRECTOR)
def confusion(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    query = read_fields(request.GET, api.CellQuery)
    matrix = api.read_confusion(project, query)
    labels = matrix.labels
    most = (
        max((n for i, row in enumerate(matrix.counts) for j, n in enumerate(row) if i != j), default=0) or 1
    )
    rows = [
        (
            label,
            [
                (other, n, "same" if other == label else -(-SHADES * n // most))
                for other, n in zip(labels, row, strict=True)
            ],
        )
        for label, row in zip(labels, matrix.counts, strict=True)
    ]
    cell = api.list_confused(project, query) if query.row or query.column else None
    context = {
        "project": project,
        "query": query,
        "labels": labels,
        "rows": rows,
        "page": cell,
        "levels": Confusion.Level.choices,
    }
    return render(request, "workflow/quality/confusion.html", context)


@project_page(DIRECTOR)
def conflicts(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    query = read_fields(request.GET, api.ConflictFilter)
    context = {
        "project": project,
        "query": query,
        "page": api.list_conflicts(project, query),
        "kinds": [(kind, spoken(kind)) for kind in KINDS],
        "people": people(project.members.all()),
    }
    return render(request, "workflow/quality/conflicts.html", context)


@project_page(DIRECTOR)
def weekly(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    review = api.read_weekly_review(project, read_fields(request.GET, api.Week))
    week = timedelta(days=7)
    context = {
        "project": project,
        "review": review,
        "earlier": review.week - week,
        "later": review.week + week if review.week < week_of() else None,
    }
    return render(request, "workflow/quality/weekly.html", context)
