from django.db.models import QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from sciannot.accounts.models import User
from sciannot.jobs.api import LISTED
from sciannot.jobs.models import Job
from sciannot.projects.access import project_page
from sciannot.projects.models import DIRECTOR, Project

# The page from which each kind of job is started, and to which its own page leads back.
_STARTED_FROM = {
    "preview": "import",
    "import": "import",
    "export": "export",
    "release": "export",
    "schema_preview": "schema",
    "schema_change": "schema",
    "cross_check": "mistakes",
}


def listed(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """For templates/jobs/list.html. `about` is a release's name, or an import's first file."""
    about = Coalesce(KT("report__name"), KT("report__sources__0__name"))
    return jobs.select_related("created_by").defer("args", "report").annotate(about=about)


@project_page(DIRECTOR)
def jobs(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    return render(
        request, "jobs/jobs.html", {"project": project, "jobs": listed(project.jobs.all())[:LISTED]}
    )


@project_page(DIRECTOR)
def job(request: HttpRequest, project: Project, user: User, job_id: int) -> HttpResponse:
    found = get_object_or_404(project.jobs, pk=job_id)
    context = {"project": project, "job": found, "under": _STARTED_FROM.get(found.kind)}
    return render(request, "jobs/job.html", context)
