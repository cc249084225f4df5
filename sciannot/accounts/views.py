from axes.utils import reset as unlock
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from sciannot.accounts import links
from sciannot.accounts.forms import SignUpForm, TokenForm
from sciannot.accounts.models import AccessLink, Token, User
from sciannot.accounts.tokens import issue_token
from sciannot.demo.project import join_demo

form_page = require_http_methods(["GET", "POST"])


class LoginView(auth_views.LoginView):
    template_name = "accounts/login.html"
    extra_context = {"has_administrator": links.has_administrator}


def _user(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def _posted(request: HttpRequest) -> dict[str, str] | None:
    return request.POST.dict() if request.method == "POST" else None


@login_not_required
@form_page
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(secret)
    if link is None or link.user is not None:
        return _dead_link(request)
    form = SignUpForm(_posted(request))
    if form.is_valid():
        response = _enter(request, link, form.save(commit=False))
        join_demo(form.instance)
        return response
    return render(request, "accounts/welcome.html", {"form": form})


@login_not_required
@form_page
def reset_password(request: HttpRequest, secret: str) -> HttpResponse:
    link = links.find_link(secret)
    if link is None or link.user is None or not link.user.is_active:
        return _dead_link(request)
    form = SetPasswordForm(link.user, _posted(request))
    if form.is_valid():
        response = _enter(request, link, form.save(commit=False))
        messages.success(request, "Your new password is set, and you are logged in.")
        return response
    return render(request, "accounts/password.html", {"form": form, "owner": link.user})


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_link.html", {"has_accounts": User.objects.exists()}, status=404)


def _enter(request: HttpRequest, link: AccessLink, user: User) -> HttpResponse:
    links.spend_link(link, user)
    unlock(username=user.username)
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("/")


@form_page
def change_password(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    form = PasswordChangeForm(user, _posted(request))
    if form.is_valid():
        form.save()
        links.revoke_links(user)
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and your other browsers are logged out.")
        return redirect("account")
    return render(request, "accounts/password.html", {"form": form, "owner": user})


@never_cache
@form_page
def account(request: HttpRequest) -> HttpResponse:
    user, key = _user(request), None
    form = TokenForm(_posted(request))
    if form.is_valid():
        key, form = issue_token(user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "key": key, "tokens": user.tokens.order_by("id")}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(Token, pk=token_id, user=_user(request)).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")


def _administrator(request: HttpRequest) -> User:
    user = _user(request)
    if not user.is_superuser:
        raise PermissionDenied("Only an administrator manages accounts.")
    return user


def _accounts_page(request: HttpRequest, **context: object) -> HttpResponse:
    context["people"] = User.objects.order_by("username")
    return render(request, "accounts/accounts.html", context)


@require_GET
def accounts(request: HttpRequest) -> HttpResponse:
    _administrator(request)
    return _accounts_page(request)


@never_cache
@require_POST
def issue_reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    _administrator(request)
    owner = get_object_or_404(User, pk=user_id)
    return _accounts_page(request, owner=owner, link=links.public_link(request, links.reset_link(owner)))


@require_POST
def set_status(request: HttpRequest, user_id: int) -> HttpResponse:
    """Nobody changes their own status, so one administrator always remains."""
    others = User.objects.exclude(pk=_administrator(request).pk)
    person = get_object_or_404(others, pk=user_id)
    status = request.POST.get("status")
    if status in ("administrator", "user", "disabled"):
        person.is_superuser, person.is_active = status == "administrator", status != "disabled"
        person.save(update_fields=["is_superuser", "is_active"])
    return redirect("accounts")
