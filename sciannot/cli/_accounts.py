"""What `user` and `password` share. Call it once the database is set up."""

from django.conf import settings

from sciannot.accounts.links import reset_link
from sciannot.accounts.models import User
from sciannot.server.home import address_file


def account_named(name: str) -> User | None:
    return User.objects.filter(username__iexact=User.normalize_username(name)).first()


def password_address(user: User) -> str:
    served = address_file(settings.HOME)
    last = served.read_text() if served.exists() else ""
    return (settings.PUBLIC_URL or last or "http://127.0.0.1:8000") + reset_link(user)
