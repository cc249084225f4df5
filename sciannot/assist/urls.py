from django.urls import path

from sciannot.api import resource
from sciannot.assist import api, views

PAGES, API = "projects/<slug:slug>/models/", "api/projects/<slug:slug>/"

urlpatterns = [
    path(PAGES, views.models, name="models"),
    path(f"{PAGES}<int:model_number>/", views.model, name="model"),
    path(f"{PAGES}<int:model_number>/documents/", views.model_documents, name="model_documents"),
    path(f"{PAGES}compare/", views.compare, name="compare_models"),
    path(f"{PAGES}try/", views.try_it, name="try_model"),
    path(f"{PAGES}mistakes/", views.mistakes, name="mistakes"),
    path(f"{PAGES}worth/", views.worth, name="worth"),
    path(f"{API}models/", resource(api.list_versions, api.train), name="api_models"),
    path(f"{API}models/upload/", resource(api.upload), name="upload_model"),
    path(f"{API}models/<int:model_number>/", resource(api.read_version), name="api_model"),
    path(f"{API}models/<int:model_number>/activate/", resource(api.activate), name="activate_model"),
    path(f"{API}models/<int:model_number>/test/", resource(api.score_on_test), name="test_model"),
    path(f"{API}models/<int:model_number>/download/", resource(api.download), name="download_model"),
    path(f"{API}assistance/", resource(api.read_preferences, api.change_preferences), name="assistance"),
    path(f"{API}assistance/worth/", resource(api.read_worth), name="api_worth"),
    path(f"{API}pre-annotate/", resource(api.pre_annotate), name="pre_annotate"),
    path(f"{API}predict/", resource(api.predict), name="predict"),
    path(f"{API}mistakes/", resource(api.list_mistakes, api.cross_check), name="api_mistakes"),
    path(f"{API}mistakes/<int:document_id>/", resource(api.dismiss), name="dismiss_mistakes"),
    path("api/assignments/<int:assignment_id>/completions/", resource(api.complete), name="completions"),
]
