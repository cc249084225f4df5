"""Cutting text into tokens and sentences, and finding given tokens in a text."""

from collections.abc import Sequence
from itertools import pairwise

import regex

Span = tuple[int, int]

# A run of word characters with its combining marks, or one visible grapheme (so an emoji stays whole).
_TOKEN = regex.compile(r"[\p{L}\p{N}_][\p{L}\p{N}_\p{M}]*|(?=[^\s\p{Cc}\p{Cf}])\X")
_INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}]+")
_LONGEST_SKIP = 40

_NEVER_LAST = r"\p{L}\.\p{L}|al|approx|ca|cf|eg|ie|incl|resp|subsp|viz|vs"
_NEVER_LAST += r"|Co|Dr|Eqs?|Figs?|Inc|Ltd|Mrs?|Ms|Ph\.D|Prof|St"
_SELDOM_LAST = r"\p{L}|etc|gen|nov|spp?|var"
_BEFORE_A_CODE = r"eqs?|figs?|[Nn]o|[Rr]efs?|spp?"
_CLOSING = r"""[\p{Pe}\p{Pf}"']"""
_SENTENCE_END = regex.compile(
    rf"""\p{{Sentence_Terminal}}
    (?<! \b(?:{_NEVER_LAST})\. | \.\. )  # nor an ellipsis
    (?<! (?:^|(?<!\b(?:{_NEVER_LAST}|{_BEFORE_A_CODE}))[.:]\s) \d\d?\. )  # nor the number of an item
    (?! (?<=\b(?:{_BEFORE_A_CODE})\.) \s+(?:[\d(]|\p{{Lu}}[\p{{Lu}}\d]) )  # as in `sp. PCC 6803`
    (?! (?<=\b(?:{_SELDOM_LAST})\.) \s+\p{{Ll}}+\b )  # as in `E. coli`
    (?: \s++ (?![.,;\p{{Pe}}\p{{Pf}}])
      | {_CLOSING}++ \s++ (?!\p{{Ll}})
      | (?<=\p{{Ll}}\p{{Ll}}\.) (?=\p{{Lu}}\p{{Ll}})  # a lost space
      | (?<=[。！？]) {_CLOSING}*+ (?![\p{{Sentence_Terminal}}\p{{M}}]) )""",
    regex.VERBOSE,
)


def tokenise(text: str) -> list[str]:
    """The tokens of `text`, cut and lowered the way SciEvents' were."""
    return list(map(str.lower, _TOKEN.findall(text)))


def token_spans(text: str) -> list[Span]:
    """Character spans of the tokens that `tokenise` gives."""
    return [match.span() for match in _TOKEN.finditer(text)]


def visible_length(text: str) -> int:
    """How many characters of `text` are neither white space nor control codes."""
    return len(text) - text.count(" ") if text.isprintable() else len(_INVISIBLE.sub("", text))


def locate(pieces: Sequence[str], text: str) -> list[Span]:
    """Character spans of consecutive `pieces` of `text`, whatever their case.

    A piece that the text does not hold, such as `-LRB-`, gets an empty span.
    """
    folded = _fold(text)
    if spans := _laid_end_to_end(pieces, folded.rstrip().replace("\n", " ")):
        return spans
    if list(pieces) == tokenise(text):
        return token_spans(text)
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


def _laid_end_to_end(pieces: Sequence[str], folded: str) -> list[Span]:
    """Nearly always the pieces are exactly the text without its spaces, and need no search. Else no spans."""
    if not all(pieces) or _fold("".join(pieces)) != folded.replace(" ", ""):
        return []
    spans, end = [], 0
    for length in map(len, pieces):
        while folded[end] == " ":
            end += 1
        spans.append((end, end := end + length))
    return spans if end == len(folded) else []  # short of the end, a piece had a space inside it


def _fold(text: str) -> str:
    """Lower case that keeps every character's position and does not depend on its neighbours."""
    return text.lower() if text.isascii() else text.replace("İ", "I").lower().replace("ς", "σ")


def split_sentences(text: str) -> list[str]:
    """The sentences of raw text, each of whole tokens. Neither a line end nor a lower-case letter decides."""
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [sentence for start, end in pairwise(ends) if (sentence := text[start:end].strip())]
