"""The transformations by name, their combinations, and their use in training."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random
from typing import NamedTuple
from zlib import crc32

from extraction.errors import InputError
from extraction.events import Document
from extraction.noise import letters
from extraction.noise.edits import Edit, editable, rewrite
from extraction.noise.pdf import pdf
from extraction.noise.words import swap_syn, tense


class Transformation(NamedTuple):
    title: str
    edits: Callable[[Document, Random, float], Iterable[Edit]]
    rate: float
    """The chance that a word is changed, if it is one that can be."""


def _mistakes(
    mistake: Callable[[str, Random], str], document: Document, random: Random, rate: float
) -> Iterator[Edit]:
    for index, word in editable(document):
        if random.random() < rate and (wrong := mistake(word, random)) != word:
            yield Edit(index, index + 1, wrong)


def _ent_typos(document: Document, random: Random, rate: float) -> Iterator[Edit]:
    """A sub-event is no nugget, so its trigger is left alone."""
    nuggets = (a.offsets for event in document.events for a in event.arguments if not a.linked_type)
    inside = {token for nugget in nuggets for token in nugget}
    return (edit for edit in _mistakes(letters.typo, document, random, rate) if edit.start in inside)


TRANSFORMATIONS = {
    "keyboard": Transformation("Keyboard", partial(_mistakes, letters.keyboard), 0.3),
    "ocr": Transformation("Ocr", partial(_mistakes, letters.ocr), 0.3),
    "spelling_error": Transformation("SpellingError", partial(_mistakes, letters.spelling_error), 0.3),
    "typos": Transformation("Typos", partial(_mistakes, letters.typo), 0.3),
    "ent_typos": Transformation("EntTypos", _ent_typos, 0.3),
    "tense": Transformation("Tense", tense, 1.0),
    "swap_syn": Transformation("SwapSyn", swap_syn, 0.5),
    "pdf": Transformation("PDF", pdf, 0.3),
}
TRAINED_ON = {"typos": 0.3, "ocr": 0.1, "pdf": 0.1}
"""What augmentation does to a document, and at what rates. None of it needs language data."""


def steps(name: str) -> list[Transformation]:
    """The transformations of a name such as "tense+typos", in the order in which they are applied."""
    for part in name.split("+"):
        if part not in TRANSFORMATIONS:
            raise InputError(f"there is no transformation {part!r}; there are {', '.join(TRANSFORMATIONS)}")
    return [TRANSFORMATIONS[part] for part in name.split("+")]


def transform(document: Document, name: str, seed: int | str = 0, rate: float | None = None) -> Document:
    """A damaged copy, which depends on nothing but the arguments. Without `rate`, each step has its own."""
    for number, step in enumerate(steps(name)):
        random = Random(f"{seed} {number} {step.title} {crc32(document.text.encode(errors='replace'))}")
        document = rewrite(document, step.edits(document, random, step.rate if rate is None else rate))
    return document


def augmented(documents: Iterable[Document], share: float, seed: int, epoch: int) -> Iterator[Document]:
    """For training: in each epoch, another `share` of the documents is damaged afresh.

    Each is damaged only when it is asked for, so that a run's time budget covers that too.
    """
    random = Random(f"noise {seed} {epoch}")
    for document in documents:
        if random.random() < share:
            for name, rate in TRAINED_ON.items():
                document = transform(document, name, f"training {seed} {epoch}", rate)
        yield document
