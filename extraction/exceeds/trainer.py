"""One step of optimisation, and the batches of an epoch."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import torch

from extraction.events import Document
from extraction.exceeds import tuning
from extraction.exceeds.decoding import Candidate
from extraction.exceeds.extractor import Extractor
from extraction.exceeds.grid import Grid
from extraction.exceeds.objective import loss, start_biases, targets_of
from extraction.exceeds.reader import Text
from extraction.exceeds.windows import partition
from extraction.learning.hardware import mixed, training_dtype
from extraction.learning.learner import Learner

_WARM_UP = 0.06
_LOWER_CASED = 0.1
"""The share of documents that are read in lower case, so that the model copes with such text too."""
_MIN_BATCHES = 4
_SORTED_TOGETHER = 256


class Example(NamedTuple):
    document: Document
    text: Text
    start: int
    stop: int

    @property
    def pieces(self) -> int:
        return int(self.text.edges[self.stop] - self.text.edges[self.start])


class Trainer(Learner[Example, list[Candidate]]):
    metrics = ("TC", "AC")

    def __init__(self, extractor: Extractor) -> None:
        self.extractor, self.network, settings = extractor, extractor.network, extractor.settings
        self.settings, self.identity = settings, extractor.schema
        # The table of word pieces is half of a small encoder, and a few hundred abstracts touch little of it.
        self.network.encoder.get_input_embeddings().requires_grad_(False)
        self.parameters = {name: p for name, p in self.network.named_parameters() if p.requires_grad}
        suited = 2e-4 * min(1, 384 / self.network.encoder.config.hidden_size) ** 2
        self._rates = (suited if settings.encoder_rate is None else settings.encoder_rate, settings.head_rate)
        groups = [
            {"params": [p for name, p in self.parameters.items() if name.startswith("encoder.") == inside]}
            for inside in (True, False)
        ]
        self.optimizer = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True
        )
        self.optimizers = [self.optimizer]
        self._dtype = training_dtype(extractor.device)
        if extractor.device.type == "cpu" and self._dtype == torch.bfloat16:
            self.network.encoder.set_attn_implementation("eager")  # the fused kernel is slow in bfloat16
        self._scaler = torch.GradScaler(extractor.device.type, enabled=self._dtype == torch.float16)

    def batches(self, documents: Iterable[Document], random: Random) -> list[list[Example]]:
        """An epoch, in batches of windows of about one length."""
        examples = []
        for document in documents:
            text = self.extractor.reader.read(document, lower=random.random() < _LOWER_CASED)
            windows = partition(text.edges, text.ends, self.extractor.window, random)
            examples += [Example(document, text, start, stop) for start, stop, _ in windows]
        random.shuffle(examples)
        size = min(self.extractor.settings.batch, sum(example.pieces for example in examples) // _MIN_BATCHES)
        batches: list[list[Example]] = []
        for first in range(0, len(examples), _SORTED_TOGETHER):
            batches.append([])
            for example in sorted(examples[first : first + _SORTED_TOGETHER], key=lambda e: e.pieces):
                if batches[-1] and (len(batches[-1]) + 1) * example.pieces > size:
                    batches.append([])
                batches[-1].append(example)
        random.shuffle(batches)
        return batches

    def start_biases(self, batches: Sequence[Sequence[Example]]) -> None:
        start_biases(
            self.network, (grid for batch in batches for grid in self._grids(batch)), self.extractor.labels
        )

    def step(self, examples: Sequence[Example], fraction: float) -> float:
        extractor = self.extractor
        for group, rate in zip(self.optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * max(0.02, min(fraction / _WARM_UP, (1 - fraction) / (1 - _WARM_UP)))
        batch = extractor.reader.batch([e[1:] for e in examples], extractor.settings.word_dropout)
        targets = targets_of(self._grids(examples), extractor.labels)
        self.network.train()
        with mixed(extractor.device, self._dtype):
            words = self.network(batch.to(extractor.device))
            total = loss(self.network, words, targets.to(extractor.device)) / int(batch.mask.sum())
        self._scaler.scale(total).backward()
        self._scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.parameters.values(), 1.0, foreach=True)
        self._scaler.step(self.optimizer)
        self._scaler.update()
        self.optimizer.zero_grad()
        self.network.eval()
        return total.item()

    def find(self, document: Document) -> list[Candidate]:
        return self.extractor.candidates(document)[0]

    def judge(self, dev: Sequence[Document], found: Sequence[list[Candidate]]) -> dict[str, float]:
        return tuning.check(self.extractor, dev, found)

    def _grids(self, examples: Sequence[Example]) -> list[Grid]:
        return [Grid(e.document.events, self.extractor.labels, e.start, e.stop) for e in examples]
