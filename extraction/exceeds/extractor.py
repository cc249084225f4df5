"""A network with all that it needs to turn a document into candidate events."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from extraction.events import Document, Nugget, Schema
from extraction.exceeds.decoding import Candidate, decode
from extraction.exceeds.grid import Chains
from extraction.exceeds.labels import Labels
from extraction.exceeds.network import Network, Words
from extraction.exceeds.reader import Reader, Text
from extraction.exceeds.settings import Settings
from extraction.exceeds.windows import WIDEST, Window, overlapping

_PIECES_AT_ONCE = 512
"""Narrow windows share a pass, since most of a short one goes on fetching the weights."""


class Extractor:
    """Each document is read alone, so its result never depends on its company."""

    def __init__(
        self,
        encoder: Any,
        tokenizer: Any,
        settings: Settings,
        schema: Schema,
        cased: bool,
        device: torch.device,
    ) -> None:
        self.settings, self.schema, self.device = settings, schema, device
        self.labels = Labels(schema)
        self.reader = Reader(tokenizer, cased)
        self.network = Network(encoder, settings, self.labels).to(device).eval()
        # RoBERTa counts two positions that it cannot use, and only its tokenizer says so.
        positions = getattr(encoder.config, "max_position_embeddings", WIDEST + 2)
        usable = tokenizer.model_max_length if tokenizer.model_max_length <= positions else positions - 2
        self.window = min(settings.window or WIDEST, usable) - self.reader.special_pieces

    def windows(self, document: Document) -> tuple[Text, list[Window]]:
        text = self.reader.read(document)
        return text, overlapping(text.edges, text.ends, self.window)

    @torch.inference_mode()
    def read(self, text: Text, windows: Sequence[Window]) -> Iterator[Words]:
        together = max(1, _PIECES_AT_ONCE // self.window)
        for first in range(0, len(windows), together):
            group = [(text, start, stop) for start, stop, _ in windows[first : first + together]]
            words = self.network(self.reader.batch(group).to(self.device))
            yield from (words.window(row, stop - start) for row, (_, start, stop) in enumerate(group))

    @torch.inference_mode()
    def chains(self, words: Words, asked: Sequence[tuple[int, int]] = ()) -> Chains:
        """In the cells that are asked for, or else in the likely ones."""
        if asked:
            cells = torch.tensor([(0, *cell) for cell in asked], device=self.device)
        else:
            cells = self.network.likely_cells(words).nonzero()
        probabilities = self.network.chains(words, cells).sigmoid()
        return Chains(words.mask.shape[1], cells[:, 1:].cpu().numpy(), probabilities.cpu().numpy())

    @torch.inference_mode()
    def links(self, words: Words, pairs: np.ndarray) -> np.ndarray:
        cells = torch.from_numpy(np.insert(pairs, 0, 0, axis=1)).to(self.device)
        return (
            torch.cat([self.network.links(words, part) for part in cells.split(4096)]).sigmoid().cpu().numpy()
        )

    def candidates(self, document: Document) -> tuple[list[Candidate], Tensor]:
        """All that the grid offers, and the sum of the document's word states."""
        found: list[Candidate] = []
        total = torch.zeros(self.settings.hidden)
        text, windows = self.windows(document)
        for window, words in zip(windows, self.read(text, windows), strict=True):
            total += words.states[0].sum(0).cpu()
            candidates = decode(self.chains(words), partial(self.links, words), self.labels)
            found += [
                moved(c, window.start) for c in candidates if c.trigger[0] + window.start in window.core
            ]
        return found, total


def shifted(nugget: Nugget, by: int) -> Nugget:
    return tuple([offset + by for offset in nugget])


def moved(candidate: Candidate, by: int) -> Candidate:
    if not by:
        return candidate
    fillers = [filler._replace(offsets=shifted(filler.offsets, by)) for filler in candidate.fillers]
    return candidate._replace(trigger=shifted(candidate.trigger, by), fillers=fillers)
