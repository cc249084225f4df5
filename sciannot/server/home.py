"""The folder that holds all the state of an installation."""

import os
import secrets
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from extraction.errors import InputError


def home_folder() -> Path:
    """`SCIANNOT_HOME`, or `~/.sciannot`; created on first use, for its owner's eyes only."""
    home = Path(os.environ.get("SCIANNOT_HOME") or "~/.sciannot").expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def stored_secret_key(home: Path) -> str:
    """The key that signs this installation's sessions, made on first use."""
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def address_file(home: Path) -> Path:
    """Where the server last answered, for the links that commands print."""
    return home / "address"


def sole_use(home: Path, refusal: str) -> AbstractContextManager[object]:
    """The lock that a server, or a restore, holds on its home."""
    try:
        return FileLock(home / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(refusal) from None
