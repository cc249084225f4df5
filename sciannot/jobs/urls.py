from django.urls import path

from sciannot.api import resource
from sciannot.jobs import api, views

urlpatterns = [
    path("projects/<slug:slug>/jobs/", views.jobs, name="jobs"),
    path("projects/<slug:slug>/jobs/<int:job_id>/", views.job, name="job"),
    path("api/projects/<slug:slug>/jobs/", resource(api.list_jobs), name="api_jobs"),
    path("api/projects/<slug:slug>/jobs/<int:job_id>/", resource(api.read_job), name="api_job"),
    path("api/projects/<slug:slug>/jobs/<int:job_id>/cancel/", resource(api.cancel), name="cancel_job"),
]
