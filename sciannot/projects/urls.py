from django.urls import include, path

from sciannot.api import resource
from sciannot.projects import api, views

project_api = [
    path("", resource(api.read_project), name="api_project"),
    path("settings/", resource(api.read_settings, api.change_settings), name="api_settings"),
    path("invitations/", resource(api.list_invitations, api.invite), name="api_invitations"),
    path("invitations/<int:invitation_id>/", resource(api.revoke_invitation), name="api_invitation"),
    path("guidelines/", resource(api.read_guidelines, api.change_guidelines), name="api_guidelines"),
    path("log/", resource(api.read_log), name="api_log"),
]

urlpatterns = [
    path("", views.home, name="home"),
    path("join/<secret>/", views.join, name="join"),
    path("projects/<slug:slug>/guidelines/", views.guidelines, name="guidelines"),
    path("projects/<slug:slug>/guidelines/edit/", views.edit_guidelines, name="edit_guidelines"),
    path("projects/<slug:slug>/settings/", views.settings, name="settings"),
    path("projects/<slug:slug>/settings/log/", views.log, name="log"),
    path("api/projects/", resource(api.list_projects, api.create_project), name="api_projects"),
    path("api/projects/<slug:slug>/", include(project_api)),
]
