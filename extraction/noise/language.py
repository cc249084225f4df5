"""spaCy's English parser and WordNet, which are installed apart from the product."""

import os
import re
import sys
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from extraction.errors import InputError
from extraction.events import Document

PARSER = "en_core_web_sm"
LONGEST_SENTENCE = 400
"""A longer one is a text without full stops. It is read in parts, so that its cost grows with its length."""

_WORDNET_PLACES = (
    "/usr/share/wordnet",
    "/usr/share/wordnet-3.0/dict",
    "/usr/local/WordNet-3.0/dict",
    "~/nltk_data/corpora/wordnet",
)
_SENSES = 3
_PARSES_KEPT = 3000
_parses: dict[tuple[Any, ...], list["Parse"]] = {}
_parsing = Lock()


class Missing(InputError):
    """Language data that is not installed. The message has the command that installs it."""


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
    from spacy.tokens import Doc

    name, words, places = _parser_name(), document.words, sentences(document)
    key = (name, tuple(words), tuple(places))
    with _parsing:
        pipeline = _load_parser(name)
        if (found := _parses.pop(key, None)) is None:
            starts = {place.start for place in places}
            flags = [index in starts for index in range(len(words))]
            tokens = list(pipeline(Doc(pipeline.vocab, [word or "_" for word in words], sent_starts=flags)))
            found = [_parse(place, words, tokens[place.start : place.stop]) for place in places]
        _parses[key] = found
        if len(_parses) > _PARSES_KEPT:
            del _parses[next(iter(_parses))]
    return found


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
    import spacy

    try:
        return spacy.load(name, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    except OSError as error:
        raise Missing(
            f"spaCy's parser {name} is not installed. Run `python -m spacy download {PARSER}`, "
            "or set SCIANNOT_SPACY_MODEL to its folder."
        ) from error


def wordnet() -> Path:
    named = os.environ.get("SCIANNOT_WORDNET")
    for place in [named] if named else _WORDNET_PLACES:
        if ((folder := Path(place).expanduser()) / "index.noun").is_file():
            return folder
    raise Missing(
        f"WordNet is not {f'in {named}' if named else 'installed'}. Run `sudo apt-get install wordnet-base`, "
        "or set SCIANNOT_WORDNET to the folder that holds index.noun."
    )


@lru_cache(maxsize=50_000)
def synonyms(folder: Path, lemma: str, part: str) -> list[str]:
    """The other words for the commonest senses of a "noun", "verb", "adj" or "adv"."""
    fields = _index(folder, part).get(lemma, "").split()
    if not fields:
        return []
    found = []
    with (folder / f"data.{part}").open("rb") as data:
        for offset in fields[-int(fields[1]) :][:_SENSES]:
            data.seek(int(offset))
            _, _, _, count, *rest = data.readline().decode().split()
            found += [re.sub(r"\(\w+\)$", "", word) for word in rest[: 2 * int(count, 16) : 2]]
    return [word.replace("_", " ") for word in dict.fromkeys(found) if word.lower() != lemma]


@cache
def _index(folder: Path, part: str) -> dict[str, str]:
    lines = (folder / f"index.{part}").read_text().splitlines()
    return {lemma: rest for lemma, _, rest in (line.partition(" ") for line in lines) if lemma}
