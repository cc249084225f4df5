"""One-time links that create the first account or set a password. No mail server is needed."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils import timezone

from sciannot.accounts.models import AccessLink, User
from sciannot.accounts.secrets import digest, new_secret

LIFETIME = timedelta(days=2)


def has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def first_account_link() -> str | None:
    """The path at which to create the administrator, until there is one."""
    return None if has_administrator() else reverse("welcome", args=[_issue(None)])


def reset_link(user: User) -> str:
    """The path at which to set `user`'s password. Earlier links stop working."""
    revoke_links(user)
    return f"/reset/{_issue(user)}/"  # `reverse` would have a command load every view


def public_link(request: HttpRequest, path: str) -> str:
    """An address to pass on. Whoever asks for it may have come by one that only they can reach."""
    return request.build_absolute_uri(settings.PUBLIC_URL + path)


def revoke_links(user: User) -> None:
    AccessLink.objects.filter(user=user).delete()


def _issue(user: User | None) -> str:
    secret = new_secret()
    AccessLink.objects.create(user=user, digest=digest(secret), expires_at=timezone.now() + LIFETIME)
    return secret


def find_link(secret: str) -> AccessLink | None:
    return AccessLink.objects.filter(digest=digest(secret), expires_at__gt=timezone.now()).first()


@transaction.atomic
def spend_link(link: AccessLink, user: User) -> None:
    """Save `user`, with the password that the link's holder chose. Of two who race, one wins."""
    links = AccessLink.objects.filter(user=link.user)
    if link not in links.select_for_update().order_by("pk"):
        raise Http404
    links.delete()
    if link.user:
        user.save(update_fields=["password"])
    else:
        user.is_superuser = True
        user.save()
