from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from sciannot.accounts.models import User
from sciannot.jobs.api import LISTED
from sciannot.projects.access import project_page
from sciannot.projects.models import DIRECTOR, Project


@project_page(DIRECTOR)
def jobs(request: HttpRequest, project: Project, user: User) -> HttpResponse:
    latest = project.jobs.select_related("created_by").defer("args", "report")[:LISTED]
    return render(request, "jobs/jobs.html", {"project": project, "jobs": latest})


@project_page(DIRECTOR)
def job(request: HttpRequest, project: Project, user: User, job_id: int) -> HttpResponse:
    found = get_object_or_404(project.jobs, pk=job_id)
    return render(request, "jobs/job.html", {"project": project, "job": found})
