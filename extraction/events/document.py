from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Self

from msgspec import Struct

from extraction.errors import InputError
from extraction.events.event import Event, Nugget
from extraction.events.tokens import Span, locate, split_sentences, tokenise, visible_length

MAX_TOKENS = 5000
MAX_CHARACTERS = 100 * MAX_TOKENS


class Document(Struct, frozen=True, omit_defaults=True, dict=True):
    """An abstract. `text` is never altered."""

    doc_id: str
    text: str
    tokens: tuple[str, ...]
    sentences: tuple[str, ...]
    events: tuple[Event, ...] = ()
    title: str = ""
    venue: str = ""
    year: int | None = None
    extra: dict[str, Any] = {}

    @classmethod
    def from_text(cls, doc_id: str, text: str, sentences: Sequence[str] | None = None, **fields: Any) -> Self:
        """Tokenise raw text. Without `sentences`, they are split by rule."""
        _check_size(text, 0)
        return cls.from_tokens(doc_id, tokenise(text), text, sentences, **fields)

    @classmethod
    def from_tokens(
        cls,
        doc_id: str,
        tokens: Sequence[str],
        text: str | None = None,
        sentences: Sequence[str] | None = None,
        **fields: Any,
    ) -> Self:
        """Keep the tokens that a document arrived with. Without `text`, it is the tokens and spaces."""
        text = " ".join(tokens) if text is None else text
        _check_size(text, len(tokens))
        sentences = split_sentences(text) if sentences is None else sentences
        return cls(doc_id, text, tuple(tokens), tuple(sentences), **fields)

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        """Each token's place in the text, in code points. Imports and exports never need them."""
        return tuple(locate(self.tokens, self.text))

    @property
    def words(self) -> list[str]:
        """Each token as the author wrote it."""
        text = self.text
        return [text[start:end] or token for token, (start, end) in zip(self.tokens, self.spans, strict=True)]

    @property
    def gaps(self) -> list[str]:
        """The text between each token and the one before it."""
        ends = [0, *(end for _, end in self.spans)]
        return [self.text[end:start] for end, (start, _) in zip(ends, self.spans, strict=False)]

    def wording(self, nugget: Nugget) -> str:
        """A nugget as the author wrote it, in its own order, with … where it jumps."""
        parts, last = [], None
        for offset in nugget:
            start, end = self.spans[offset]
            if last is not None:
                parts.append(self.text[self.spans[last][1] : start] if offset == last + 1 else " … ")
            parts.append(self.text[start:end] or f" {self.tokens[offset]} ")
            last = offset
        return " ".join("".join(parts).split())

    @property
    def sentence_starts(self) -> list[int]:
        """The index of each sentence's first token, rising from 0."""
        # Files hold sentences as written or as tokens and spaces, so only visible characters are counted.
        token_ends = list(accumulate(map(visible_length, self.words)))
        sentence_ends = accumulate(visible_length(sentence) for sentence in self.sentences)
        starts = {0, *(bisect_right(token_ends, end) for end in sentence_ends)}
        return sorted(start for start in starts if start < len(self.tokens))

    @property
    def sentence_ranges(self) -> list[range]:
        """The indices of each sentence's tokens."""
        return [range(*bounds) for bounds in pairwise([*self.sentence_starts, len(self.tokens)])]


def _check_size(text: str, tokens: int) -> None:
    if tokens > MAX_TOKENS:
        raise InputError(f"the text has {tokens:,} tokens; the limit is {MAX_TOKENS:,}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the text has {len(text):,} characters; the limit is {MAX_TOKENS:,} tokens "
            f"and {MAX_CHARACTERS:,} characters"
        )
