from django.urls import path

from sciannot.api import resource
from sciannot.purging import api

urlpatterns = [
    path("api/projects/<slug:slug>/purge/", resource(api.purge_project), name="purge_project"),
    path(
        "api/projects/<slug:slug>/documents/<int:document_id>/purge/",
        resource(api.purge_document),
        name="purge_document",
    ),
]
