from django.urls import include, path

APPS = ["accounts", "schemas", "projects", "jobs", "corpus", "workflow", "assist", "datasets"]

urlpatterns = [path("", include(f"sciannot.{app}.urls")) for app in APPS]
