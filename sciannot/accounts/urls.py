from django.contrib.auth.views import LogoutView
from django.urls import path

from sciannot.accounts import views

urlpatterns = [
    path("login/", views.LoginView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("welcome/<secret>/", views.welcome, name="welcome"),
    path("reset/<secret>/", views.reset_password, name="reset_password"),
    path("account/", views.account, name="account"),
    path("account/password/", views.change_password, name="change_password"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("accounts/", views.accounts, name="accounts"),
    path("accounts/<int:user_id>/reset-link/", views.issue_reset_link, name="issue_reset_link"),
    path("accounts/<int:user_id>/status/", views.set_status, name="set_status"),
]
