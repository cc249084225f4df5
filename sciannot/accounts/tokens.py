"""API tokens, sent as `Authorization: Token KEY`."""

from rest_framework import authentication, exceptions

from sciannot.accounts.models import Token, User
from sciannot.accounts.secrets import digest, new_secret


def issue_token(user: User, name: str) -> str:
    """Make a token and return its key, which cannot be shown again."""
    key = new_secret()
    Token.objects.create(user=user, name=name, digest=digest(key))
    return key


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        try:
            return User.objects.get(tokens__digest=digest(key), is_active=True), None
        except User.DoesNotExist:
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.") from None
