"""One word for another: a verb's other tense, or a synonym."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

lazy from lemminflect import getInflection, getLemma

from extraction.events import Document
from extraction.noise.edits import Edit, editable
from extraction.noise.letters import in_case_of
from extraction.noise.parser import parse
from extraction.noise.wordnet import find_wordnet, synonyms

_OTHER_TENSES = {
    "VBZ": ("VBD",),
    "VBP": ("VBD",),
    "VBD": ("VBZ", "VBP"),
    "VB": ("VBD", "VBG"),
    "VBG": ("VBN",),
    "VBN": ("VBG",),
}
# By the start of a Penn Treebank tag: the word class, as WordNet and as lemminflect name it.
_CLASSES = {"NN": ("noun", "NOUN"), "VB": ("verb", "VERB"), "JJ": ("adj", "ADJ"), "RB": ("adv", "ADV")}
_KEPT = {"be", "have", "do", "not"}


def tense(document: Document, random: Random, rate: float) -> Iterator[Edit]:
    for index, word, tag in _tagged(document):
        if tag in _OTHER_TENSES and random.random() < rate:
            other = _inflect(_lemma(word.lower(), "VERB"), random.choice(_OTHER_TENSES[tag]))
            if tag in ("VBZ", "VBP") and word.lower() == "are":
                other = "were"
            yield Edit(index, index + 1, in_case_of(word, other))


def swap_syn(document: Document, random: Random, rate: float) -> Iterator[Edit]:
    """Names and auxiliaries stay. A synonym is inflected as the word was."""
    folder = find_wordnet()
    for index, word, tag in _tagged(document):
        if tag[:2] not in _CLASSES or tag.startswith("NNP") or random.random() >= rate:
            continue
        part, word_class = _CLASSES[tag[:2]]
        lemma = _lemma(word.lower(), word_class)
        if lemma not in _KEPT and (choices := synonyms(folder, lemma, part)):
            phrase = random.choice(choices).split()
            if lemma != word.lower():
                head = 0 if part == "verb" else -1
                phrase[head] = _inflect(phrase[head], tag)
            yield Edit(index, index + 1, in_case_of(word, " ".join(phrase)))


def _tagged(document: Document) -> Iterator[tuple[int, str, str]]:
    tags = [tag for sentence in parse(document) for tag in sentence.tags]
    return ((index, word, tags[index]) for index, word in editable(document) if word.isalpha())


@lru_cache(maxsize=50_000)
def _lemma(word: str, word_class: str) -> str:
    return next(filter(None, getLemma(word, word_class)), word)


@lru_cache(maxsize=50_000)
def _inflect(lemma: str, tag: str) -> str:
    if (lemma, tag) == ("be", "VBP"):
        return "are"
    return next(filter(None, getInflection(lemma, tag)), lemma)
