"""Knowing a text again, and which texts a model has learnt from."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import msgspec

from extraction.errors import InputError

SEEN = "seen.json"


def text_hash(text: str) -> str:
    """The same for texts that differ only in spacing or case."""
    plain = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return hashlib.md5(plain.encode(), usedforsecurity=False).hexdigest()


def record_seen(folder: Path, hashes: Iterable[str]) -> None:
    """The hashes travel with a model, so that no project scores it on its own training documents."""
    (folder / SEEN).write_text(json.dumps(sorted(set(hashes))))


def seen_by(folder: Path) -> list[str]:
    try:
        return msgspec.json.decode((folder / SEEN).read_bytes(), type=list[str])
    except FileNotFoundError:
        return []
    except msgspec.DecodeError as error:
        raise InputError(f"the model's {SEEN} is damaged: {error}") from error
