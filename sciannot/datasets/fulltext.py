"""Full-text search on SQLite's FTS5 or PostgreSQL's tsvector, with the same answers on both."""

import re

from django.db import connection
from django.db.models import QuerySet, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from sciannot.datasets.models import FullText
from sciannot.datasets.words import spaced

_TERM = re.compile(r'["“]([^"“”]*)["”]|(\S+)')
_CANDIDATES = {
    "sqlite": "SELECT rowid FROM datasets_wordindex WHERE datasets_wordindex MATCH %s",
    "postgresql": "SELECT document_id FROM datasets_fulltext WHERE vector @@ plainto_tsquery('simple', %s)",
}


def term(words: str) -> str:
    """Words as `spaced` writes them. A final * leaves the last one open."""
    return spaced(words[:-1]).rstrip() if re.search(r"\w\*$", words) else spaced(words)


def terms(query: str) -> list[str]:
    """A term for each word or "quoted phrase"."""
    return list(filter(str.strip, (term(quoted or word) for quoted, word in _TERM.findall(query))))


def holds(field: str, part: str) -> GreaterThan:
    """Like `contains`, but without a pattern, which SQLite matches slowly."""
    return GreaterThan(StrIndex(field, Value(part)), 0)


def with_terms(wanted: list[str]) -> QuerySet[FullText]:
    """The texts that hold every term. The word index narrows them down, and the text itself decides."""
    texts = FullText.objects.filter(*(holds("words", each) for each in wanted))
    if words := [word for each in wanted for word in each.split(" ")[:-1] if word.isalnum()]:
        query = " ".join(f'"{word}"' for word in words)
        texts = texts.filter(pk__in=RawSQL(_CANDIDATES[connection.vendor], [query]))
    return texts
