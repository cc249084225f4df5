"""Knowing a text again, and which texts a model has learnt from."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from extraction.errors import InputError

SEEN = "seen.json"
LONGEST_ID = 450


def text_hash(text: str) -> str:
    """The same for texts that differ only in spacing or case."""
    plain = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return hashlib.md5(plain.encode(), usedforsecurity=False).hexdigest()


class Paper(NamedTuple):
    """Row numbers, file names and BibTeX keys recur, so records with one id must also agree in these."""

    text_hash: str
    title: int | None

    @classmethod
    def of(cls, digest: str, title: str) -> Paper:
        return cls(digest, hash(title.casefold().strip(" .")) if title else None)

    def is_same(self, other: Paper) -> bool:
        return self.text_hash == other.text_hash or (self.title is not None and self.title == other.title)

    def own_id(self, taken: str) -> str:
        return f"{taken[: LONGEST_ID - 9]}~{self.text_hash[:8]}"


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
