from django.urls import path

from sciannot.api import resource
from sciannot.datasets import views
from sciannot.datasets.api import exports, imports, queries

API = "api/projects/<slug:slug>"

urlpatterns = [
    path("projects/<slug:slug>/import/", views.import_page, name="import"),
    path("projects/<slug:slug>/export/", views.export_page, name="export"),
    path("projects/<slug:slug>/statistics/", views.statistics_page, name="statistics"),
    path("projects/<slug:slug>/search/", views.search_page, name="search"),
    path("projects/<slug:slug>/search/consistency/", views.consistency_page, name="consistency"),
    path(f"{API}/imports/", resource(imports.start_import), name="api_imports"),
    path(f"{API}/exports/", resource(exports.start_export), name="api_exports"),
    path(f"{API}/jobs/<int:job_id>/file/", resource(exports.job_file), name="job_file"),
    path(f"{API}/releases/", resource(exports.list_releases, exports.start_release), name="api_releases"),
    path(f"{API}/releases/<int:release_id>/file/", resource(exports.release_file), name="release_file"),
    path(f"{API}/statistics/", resource(queries.read_statistics), name="api_statistics"),
    path(f"{API}/statistics/download/", resource(queries.download_statistics), name="statistics_file"),
    path(f"{API}/search/", resource(queries.search_project), name="api_search"),
    path(f"{API}/consistency/", resource(queries.read_consistency), name="api_consistency"),
    path(f"{API}/search/reopen/", resource(queries.reopen_found), name="api_reopen_found"),
    path(
        "api/assignments/<int:assignment_id>/examples/", resource(queries.read_examples), name="api_examples"
    ),
]
