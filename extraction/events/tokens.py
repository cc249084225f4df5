"""Cutting text into tokens and sentences, and finding given tokens in a text."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from spacy.language import Language

Span = tuple[int, int]

# A run of word characters with its combining marks, or one visible grapheme (so an emoji stays whole).
_TOKEN = regex.compile(r"[\p{L}\p{N}_][\p{L}\p{N}_\p{M}]*|(?=[^\s\p{Cc}\p{Cf}])\X")
_INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}]+")
_ABBREVIATIONS = ("al.", "approx.", "cf.", "Eq.", "Fig.", "Figs.", "resp.", "sp.", "spp.", "w.r.t.")
_LONGEST_SKIP = 40
_MOST_WORDS = 100_000


def token_spans(text: str) -> list[Span]:
    """Character spans of the tokens of `text`, cut the way SciEvents was."""
    return [match.span() for match in _TOKEN.finditer(text)]


def visible_length(text: str) -> int:
    """How many characters of `text` are neither white space nor control codes."""
    return len(text) - text.count(" ") if text.isprintable() else len(_INVISIBLE.sub("", text))


def locate(pieces: Sequence[str], text: str) -> list[Span]:
    """Character spans of consecutive `pieces` of `text`, whatever their case.

    A piece that the text does not hold, such as `-LRB-`, gets an empty span.
    """
    folded = _fold(text)
    parts = _fold(" ".join(pieces)).split(" ")
    if len(parts) == len(pieces) and all(pieces) and "".join(parts) == "".join(folded.split()):
        with suppress(ValueError):  # nearly always, the pieces are exactly the text without its spaces
            end, index = 0, folded.index
            return [(start := index(part, end), end := start + len(part)) for part in parts]
    spans = []
    position = 0
    for piece in pieces:
        wanted = _fold(piece)
        while position < len(folded) and folded[position].isspace():
            position += 1
        start = folded.find(wanted, position, position + len(wanted) + _LONGEST_SKIP)
        if start < 0 and "\u0307" in wanted:  # "İ".lower() is "i" and a combining dot
            wanted = wanted.replace("i\u0307", "i")
            start = folded.find(wanted, position, position + len(wanted) + _LONGEST_SKIP)
        if start < 0:
            spans.append((position, position))
        else:
            position = start + len(wanted)
            spans.append((start, position))
    return spans


def _fold(text: str) -> str:
    """Lower case that keeps every character's position and does not depend on its neighbours."""
    return text.lower() if text.isascii() else text.replace("İ", "I").lower().replace("ς", "σ")


def split_sentences(text: str) -> list[str]:
    """The sentences of raw text. The first call imports spaCy."""
    if len(_sentencizer().vocab) > _MOST_WORDS:  # spaCy keeps every word that it has met
        _sentencizer.cache_clear()
    return [stripped for sentence in _sentencizer()(text).sents if (stripped := sentence.text.strip())]


@cache
def _sentencizer() -> "Language":
    # spaCy loads torch if it can, which takes seconds and most of an import's memory, and is not needed.
    hidden = sys.modules.setdefault("torch", None) is None  # type: ignore[arg-type]
    try:
        import spacy
    finally:
        if hidden:
            del sys.modules["torch"]

    pipeline = spacy.blank("en")
    for abbreviation in _ABBREVIATIONS:
        pipeline.tokenizer.add_special_case(abbreviation, [{"ORTH": abbreviation}])
    pipeline.add_pipe("sentencizer")
    return pipeline
