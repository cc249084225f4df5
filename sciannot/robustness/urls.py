from django.urls import path

from sciannot.api import resource
from sciannot.robustness import api, views

PAGE = "projects/<slug:slug>/models/<int:model_number>/robustness/"

urlpatterns = [
    path(PAGE, views.robustness, name="robustness"),
    path(f"api/{PAGE}", resource(api.read_robustness, api.start_robustness), name="api_robustness"),
    path(f"api/{PAGE}chart/", resource(api.draw_robustness), name="robustness_chart"),
]
