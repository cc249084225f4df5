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


def terms(query: str) -> list[str]:
    """Each word or "quoted phrase" as `spaced` writes it. A final * leaves the last word open."""
    found = (quoted or word for quoted, word in _TERM.findall(query))
    spelt = (spaced(term[:-1]).rstrip() if re.search(r"\w\*$", term) else spaced(term) for term in found)
    return [term for term in spelt if term.strip()]


def holds(field: str, part: str) -> GreaterThan:
    """Like `contains`, but without a pattern, which SQLite matches slowly."""
    return GreaterThan(StrIndex(field, Value(part)), 0)


def with_terms(wanted: list[str]) -> QuerySet[FullText]:
    """The texts that hold every term. The word index narrows them down, and the text itself decides."""
    texts = FullText.objects.filter(*(holds("words", term) for term in wanted))
    if words := [word for term in wanted for word in term.split(" ")[:-1] if word.isalnum()]:
        query = " ".join(f'"{word}"' for word in words)
        texts = texts.filter(pk__in=RawSQL(_CANDIDATES[connection.vendor], [query]))
    return texts
