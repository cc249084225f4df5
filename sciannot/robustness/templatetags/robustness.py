from typing import Any

from django import template

from extraction.robustness.rows import ROWS, SEEDS
from sciannot.accounts.models import User
from sciannot.assist.models import ModelVersion
from sciannot.robustness.reports import jobs_of, latest_report

register = template.Library()
_AT_A_GLANCE = ("original", "typos", "ocr", "pdf")


@register.inclusion_tag("robustness/summary.html")
def robustness(version: ModelVersion, user: User) -> dict[str, Any]:
    """On a version's page: the gist of its latest report, and the form or the job that makes another."""
    latest = latest_report(version, user)
    rows = [row for row in latest[1].rows if row.key in _AT_A_GLANCE] if latest else []
    others = version.project.model_versions.exclude(archive="").exclude(pk=version.pk)
    return {
        "project": version.project,
        "version": version,
        "job": jobs_of(version).first(),
        "glance": [(row.title, row.cells[0].scores["TC"].f1) for row in rows],
        "others": [other for other in others[:8] if not other.misfit],
        "rows": ROWS,
        "seeds": SEEDS,
    }
