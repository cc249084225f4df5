from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from extraction.robustness.report import SIGNIFICANT, Report, figures
from sciannot.accounts.models import User
from sciannot.api import read_fields
from sciannot.projects.access import project_page
from sciannot.projects.models import DIRECTOR, Project
from sciannot.robustness.api import Shown
from sciannot.robustness.reports import latest_report
from sciannot.workflow.templatetags.figures import SCORES


@project_page(DIRECTOR)
def robustness(request: HttpRequest, project: Project, user: User, model_number: int) -> HttpResponse:
    version = get_object_or_404(project.model_versions, number=model_number)
    if not (latest := latest_report(version, user)):
        return render(request, "robustness/report.html", {"project": project, "version": version})
    (job, report), metric = latest, read_fields(request.GET, Shown).metric
    context = {
        "project": project,
        "version": version,
        "job": job,
        "report": report,
        "metric": metric,
        "metrics": {name: SCORES[name] for name in report.metrics()},
        "rows": [(row, _cells(report, index, metric)) for index, row in enumerate(report.rows)],
        "broken": [
            (row.title, name, cell.examples)
            for row in report.rows
            for name, cell in zip(report.models, row.cells, strict=False)
            if cell.examples
        ],
    }
    return render(request, "robustness/report.html", context)


def _cells(report: Report, row: int, metric: str) -> list[dict[str, Any]]:
    results = [cell.scores[metric] for cell in report.rows[row].cells]
    originals = [cell.scores[metric].f1 for cell in report.rows[0].cells]
    return [
        {
            "figures": figures(result),
            "change": f"{100 * (result.f1 / original - 1):+.0f}%" if row and original and result.gold else "",
            "differs": result.p is not None and result.p < SIGNIFICANT,
            "gold": result.gold,
        }
        for result, original in zip(results, originals, strict=False)
    ]
