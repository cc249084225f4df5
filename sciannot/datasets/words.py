"""One spelling of text for the index and for queries, so that `IL-6` and `C++` are found as typed."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from extraction.events.tokens import token_spans


def pieces(words: Iterable[str]) -> list[str]:
    """Each word in lower case, with a space between its tokens."""
    return list(map(_piece, words))


def spaced(text: str) -> str:
    """The text's tokens in lower case, each with a space on either side."""
    return f" {' '.join(filter(None, pieces(text.split())))} "


@lru_cache(maxsize=2**16)
def _piece(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).casefold()
    return word if word.isalnum() else " ".join(word[start:end] for start, end in token_spans(word))
