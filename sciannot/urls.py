from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from sciannot.server import scripts, views

APPS = ["accounts", "projects", "jobs", "workflow", "assist", "robustness", "datasets", "demo", "purging"]

urlpatterns = [
    *(path("", include(f"sciannot.{app}.urls")) for app in APPS),
    path("editor/<slug:digest>.js", scripts.editor_script, name="editor_script"),
    path("healthz", views.health, name="health"),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="openapi"),
    path("api/docs/", views.api_reference, name="api_reference"),
]
handler404 = views.not_found
handler500 = views.server_error
