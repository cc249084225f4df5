"""spaCy's English parser, which is installed apart from the product."""

import os
import sys
from collections.abc import Sequence
from functools import cache, lru_cache
from threading import Lock
from typing import Any, NamedTuple

lazy import spacy
lazy from spacy.tokens import Doc

from extraction.errors import Missing
from extraction.events import Document

PARSER = "en_core_web_sm"
LONGEST_SENTENCE = 400
"""A longer one is a text without full stops. It is read in parts, so that its cost grows with its length."""

_parsing = Lock()


class Parse(NamedTuple):
    """One sentence, whose first token is the document's token `start`."""

    start: int
    words: Sequence[str]
    tags: Sequence[str]
    heads: Sequence[int]
    """Counted within the sentence. A root is its own head."""
    relations: Sequence[str]


def sentences(document: Document) -> list[range]:
    return [
        sentence[first : first + LONGEST_SENTENCE]
        for sentence in document.sentence_ranges
        for first in range(0, len(sentence), LONGEST_SENTENCE)
    ]


def parse(document: Document) -> list[Parse]:
    """Our tokens and sentences, as spaCy tags and parses them. The latest documents' are remembered."""
    return _parse_words(_parser_name(), tuple(document.words), tuple(sentences(document)))


@lru_cache(maxsize=3000)
def _parse_words(parser: str, words: tuple[str, ...], places: tuple[range, ...]) -> list[Parse]:
    starts = {place.start for place in places}
    flags = [index in starts for index in range(len(words))]
    with _parsing:
        pipeline = _load_parser(parser)
        tokens = list(pipeline(Doc(pipeline.vocab, [word or "_" for word in words], sent_starts=flags)))
        return [_parse(place, words, tokens[place.start : place.stop]) for place in places]


def _parse(place: range, words: Sequence[str], tokens: Sequence[Any]) -> Parse:
    return Parse(
        place.start,
        words[place.start : place.stop],
        [sys.intern(token.tag_) for token in tokens],
        [(token.head.i if token.head.i in place else token.i) - place.start for token in tokens],
        [sys.intern(token.dep_) for token in tokens],
    )


def relations() -> list[str]:
    """The dependency labels that the parser knows."""
    with _parsing:
        return list(_load_parser(_parser_name()).get_pipe("parser").labels)


def _parser_name() -> str:
    return os.environ.get("SCIANNOT_SPACY_MODEL") or PARSER


@cache
def _load_parser(name: str) -> Any:
    try:
        return spacy.load(name, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    except OSError as error:
        raise Missing(
            f"spaCy's parser {name} is not installed. Run `python -m spacy download {PARSER}`, "
            "or set SCIANNOT_SPACY_MODEL to its folder."
        ) from error
