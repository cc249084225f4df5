"""From documents to the numbers that the network reads, one sentence at a time."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from extraction.events import Document, Nugget, Schema
from extraction.gcn.graph import FIRST_RELATION, OTHER_RELATION
from extraction.gcn.vocabulary import Vocabulary
from extraction.noise.parser import parse

OUTSIDE = 0
"""The BIO tag O. The n-th type, counted from 0, has B = 2n + 1 and I = 2n + 2."""


class Sentence(NamedTuple):
    """`rows` holds every word's rows of the vector table in turn; the others are [words]."""

    rows: np.ndarray
    row_counts: np.ndarray
    heads: np.ndarray
    relations: np.ndarray


class Example(NamedTuple):
    sentence: Sentence
    triggers: np.ndarray
    entities: np.ndarray


class Batch(NamedTuple):
    """It holds nothing of a document's annotation. `heads`, `relations` and `mask` are [sentences, n]."""

    rows: Tensor
    first_rows: Tensor
    heads: Tensor
    relations: Tensor
    mask: Tensor


class Reader:
    def __init__(self, vocabulary: Vocabulary, relations: Sequence[str], schema: Schema) -> None:
        self.vocabulary = vocabulary
        self.relations = {name: label for label, name in enumerate(relations, FIRST_RELATION)}
        self.event_types = {code: number for number, code in enumerate(schema.event_types)}
        # Where a schema gives nuggets no types, their roles stand in.
        roles = dict.fromkeys(chain.from_iterable(schema.event_types.values()))
        self.entity_types = {name: number for number, name in enumerate(schema.nugget_types or roles)}
        self._typed = bool(schema.nugget_types)

    def sentences(self, document: Document) -> list[Sentence]:
        read = []
        for sentence in parse(document):
            rows = [self.vocabulary.rows(word) for word in sentence.words]
            relations = [self.relations.get(name, OTHER_RELATION) for name in sentence.relations]
            columns = (chain.from_iterable(rows), map(len, rows), sentence.heads, relations)
            read.append(Sentence(*(np.fromiter(column, np.int64) for column in columns)))
        return read

    def examples(self, document: Document) -> list[Example]:
        events, sentences = document.events, self.sentences(document)
        nuggets = (
            (a.offsets, self.entity_types.get((a.nugget_type if self._typed else a.role) or ""))
            for event in events
            for a in event.arguments
            if not a.linked_type
        )
        cuts = np.cumsum([len(sentence.heads) for sentence in sentences])[:-1]
        tags = (self.triggers(document), bio(nuggets, len(document.tokens)))
        return list(map(Example, sentences, *(np.split(part, cuts) for part in tags), strict=False))

    def triggers(self, document: Document) -> np.ndarray:
        return bio(((e.trigger, self.event_types.get(e.type)) for e in document.events), len(document.tokens))


def bio(nuggets: Iterable[tuple[Nugget, int | None]], length: int) -> np.ndarray:
    """A word has one tag, so of overlapping nuggets the shortest wins, and each fragment begins anew."""
    tags = np.full(length, OUTSIDE, np.int64)
    for nugget, number in sorted(nuggets, key=lambda item: len(item[0])):
        if number is not None and not tags[list(nugget)].any():
            tags[list(nugget)] = [2 * number + 1 + (token - 1 in nugget) for token in nugget]
    return tags


def batch_of(sentences: Sequence[Sentence], device: torch.device) -> Batch:
    rows, counts, heads, relations = map(np.concatenate, zip(*sentences, strict=True))
    lengths = np.array([len(sentence.heads) for sentence in sentences])
    mask = np.arange(lengths.max()) < lengths[:, None]
    padded = np.zeros((2, *mask.shape), np.int64)
    padded[:, mask] = heads, relations
    arrays = (rows, counts.cumsum() - counts, *padded, mask)
    return Batch(*(torch.from_numpy(array).to(device) for array in arrays))
