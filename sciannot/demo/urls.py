from django.urls import path

from sciannot.demo import views

urlpatterns = [path("demo/", views.demo, name="demo")]
