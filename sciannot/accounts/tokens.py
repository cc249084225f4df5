"""API tokens, sent as `Authorization: Token KEY`."""

from sciannot.accounts.models import Token, User
from sciannot.accounts.secrets import digest, new_secret


def issue_token(user: User, name: str) -> str:
    """Make a token and return its key, which cannot be shown again."""
    key = new_secret()
    Token.objects.create(user=user, name=name, digest=digest(key))
    return key
