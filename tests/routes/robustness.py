import msgspec

from extraction.events.scores import PAPER_METRICS
from extraction.robustness.report import Cell, Report, Result, Row
from sciannot.jobs.models import Job
from sciannot.jobs.queue import start_job
from tests.routes.route import Route

ROUTES = [
    Route("robustness"),
    Route("api_robustness"),
    Route("robustness_chart"),
    Route("api_robustness", method="POST"),
]


def furnish(team):
    """A report on the version that the assist app furnishes."""
    cell = Cell(dict.fromkeys(PAPER_METRICS, Result(50, 50, 50, 2, [50])))
    report = Report(["Version 1"], 1, 1, [Row("original", "Original", [cell])])
    job = start_job("robustness", team.project, None, {"version": 100 + team.project.pk})
    Job.objects.filter(pk=job.pk).update(state="done", report=msgspec.to_builtins(report))
    return {}
