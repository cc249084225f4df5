from typing import Annotated, Any, Literal

from django.http import Http404, HttpResponse
from msgspec import Meta, Struct

from extraction.robustness.chart import chart
from extraction.robustness.report import Report
from extraction.robustness.rows import ROWS, SEEDS
from sciannot.accounts.models import User
from sciannot.api import endpoint
from sciannot.assist.api.versions import access_version
from sciannot.assist.models import ModelVersion
from sciannot.fields import Id, Line
from sciannot.jobs.api import JobStatus, describe
from sciannot.robustness.reports import latest_report, start_report


class Analysis(Struct, forbid_unknown_fields=True):
    """`against` are the numbers of versions to set beside it. `rows` are keys such as "tense+typos"."""

    against: Annotated[list[Id], Meta(max_length=4)] = []
    rows: Annotated[list[Line], Meta(max_length=40)] = []
    seeds: Annotated[int, Meta(ge=1, le=20)] = SEEDS


@endpoint("POST", access_version, status=202)
def start_robustness(version: ModelVersion, user: User, body: Analysis) -> JobStatus:
    """Score the version on damaged copies of the dev documents. Without `rows`, the report has them all."""
    return describe(start_report(version, user, body.against, body.rows or ROWS, body.seeds))


def _report(version: ModelVersion, user: User) -> Report:
    if not (latest := latest_report(version, user)):
        raise Http404
    return latest[1]


@endpoint("GET", access_version)
def read_robustness(version: ModelVersion, user: User) -> dict[str, Any]:
    """The version's latest report, as `sciannot robustness --json` prints it."""
    return _report(version, user).json()


class Shown(Struct):
    metric: Literal["TI", "TC", "AI", "AC", "EC"] = "TC"


@endpoint("GET", access_version)
def draw_robustness(version: ModelVersion, user: User, query: Shown) -> HttpResponse:
    """One score of the version's latest report, as a chart in SVG."""
    return HttpResponse(chart(_report(version, user), query.metric), "image/svg+xml")
