"""Secrets for links and API tokens. Only a secret's digest is stored, so the database opens no door."""

import hashlib
import secrets


def new_secret() -> str:
    """160 random bits, safe in a URL, a header and a shell."""
    return secrets.token_hex(20)


def digest(secret: str) -> str:
    """The 64 characters to store and to look a secret up by. A random secret needs no salt."""
    return hashlib.sha256(secret.encode()).hexdigest()
