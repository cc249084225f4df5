from rest_framework import authentication, exceptions

from sciannot.accounts.models import User
from sciannot.accounts.secrets import digest


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        try:
            return User.objects.get(tokens__digest=digest(key), is_active=True), None
        except User.DoesNotExist:
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.") from None
