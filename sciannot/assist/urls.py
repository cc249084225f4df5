from django.urls import path

from sciannot.api import resource
from sciannot.assist import views
from sciannot.assist.api import mistakes, predictions, suggestions, versions

PAGES, API = "projects/<slug:slug>/models/", "api/projects/<slug:slug>/"

urlpatterns = [
    path(PAGES, views.models, name="models"),
    path(f"{PAGES}<int:model_number>/", views.model, name="model"),
    path(f"{PAGES}<int:model_number>/documents/", views.model_documents, name="model_documents"),
    path(f"{PAGES}compare/", views.compare, name="compare_models"),
    path(f"{PAGES}try/", views.try_it, name="try_model"),
    path(f"{PAGES}mistakes/", views.mistakes, name="mistakes"),
    path(f"{PAGES}worth/", views.worth, name="worth"),
    path(f"{API}models/", resource(versions.list_versions, versions.train), name="api_models"),
    path(f"{API}models/upload/", resource(versions.upload), name="upload_model"),
    path(f"{API}models/<int:model_number>/", resource(versions.read_version), name="api_model"),
    path(f"{API}models/<int:model_number>/activate/", resource(versions.activate), name="activate_model"),
    path(f"{API}models/<int:model_number>/test/", resource(versions.score_on_test), name="test_model"),
    path(f"{API}models/<int:model_number>/download/", resource(versions.download), name="download_model"),
    path(
        f"{API}assistance/",
        resource(suggestions.read_preferences, suggestions.change_preferences),
        name="assistance",
    ),
    path(f"{API}assistance/worth/", resource(suggestions.read_worth), name="api_worth"),
    path(f"{API}pre-annotate/", resource(suggestions.pre_annotate), name="pre_annotate"),
    path(f"{API}predict/", resource(predictions.predict), name="predict"),
    path(f"{API}mistakes/", resource(mistakes.list_mistakes, mistakes.cross_check), name="api_mistakes"),
    path(f"{API}mistakes/<int:document_id>/", resource(mistakes.dismiss), name="dismiss_mistakes"),
    path(
        "api/assignments/<int:assignment_id>/completions/", resource(predictions.complete), name="completions"
    ),
]
