"""One spelling of text for the index and for queries, so that `IL-6` and `C++` are found as typed."""

import unicodedata

from extraction.events.tokens import token_spans

# Typographers' apostrophes, quotation marks, hyphens and dashes, as a keyboard has them.
_TYPED = str.maketrans("\u2018\u2019\u02bc\u201c\u201d\u201e\u2010\u2012\u2013\u2014\u2212", "'''\"\"\"-----")


def spaced(text: str) -> str:
    """The text's tokens in lower case, each with a space on either side."""
    return f" {' '.join(filter(None, map(piece, text.split())))} "


class _Pieces(dict[str, str]):
    """Remembers the words met lately. An import looks up every word, and `lru_cache` takes twice as long."""

    def __missing__(self, word: str) -> str:
        if len(self) >= 2**16:
            self.clear()
        plain = unicodedata.normalize("NFKC", word).casefold().translate(_TYPED)
        if not plain.isalnum():
            plain = " ".join(plain[start:end] for start, end in token_spans(plain))
        self[word] = plain
        return plain


piece = _Pieces().__getitem__
"""A word in lower case, with a space between its tokens."""
