"""One step of the detector's optimisation, the batches of an epoch, and a check on dev."""

from collections.abc import Iterable, Sequence
from random import Random

import numpy as np
import torch

from extraction.events import Document, score
from extraction.events.scores import f1_by_metric
from extraction.gcn.network import Network
from extraction.gcn.predictor import Tags, tag
from extraction.gcn.sentences import Example, Reader, batch_of
from extraction.learning.learner import Learner

_SORTED_TOGETHER = 20
"""So many batches are filled from one pool, by length, which leaves little padding."""
_THRESHOLDS = (0.3, 0.25, 0.35, 0.2, 0.4, 0.15, 0.5)


class Trainer(Learner[Example, Tags]):
    metrics = ("TC",)

    def __init__(self, network: Network, reader: Reader, documents: Sequence[Document]) -> None:
        """The undamaged `documents` will be read only once."""
        self.network, self.reader, rate = network, reader, network.settings.rate
        self.settings, self.identity = network.settings, list(reader.event_types)
        self.parameters = dict(network.named_parameters())
        self._clean: dict[int, list[Example] | None] = dict.fromkeys(map(id, documents))
        self._dense = [p for p in network.parameters() if p is not network.words.weight]
        self.optimizers = (
            torch.optim.Adam(self._dense, rate, fused=True),
            torch.optim.SparseAdam([network.words.weight], rate),
        )

    def batches(self, documents: Iterable[Document], random: Random) -> list[list[Example]]:
        examples = [example for document in documents for example in self._examples(document)]
        size, shuffled = self.network.settings.batch, random.sample(examples, len(examples))
        batches = []
        for first in range(0, len(shuffled), size * _SORTED_TOGETHER):
            pool = sorted(shuffled[first : first + size * _SORTED_TOGETHER], key=lambda e: len(e.triggers))
            batches += [pool[start : start + size] for start in range(0, len(pool), size)]
        return random.sample(batches, len(batches))

    def _examples(self, document: Document) -> list[Example]:
        examples = self._clean.get(id(document)) or self.reader.examples(document)
        if id(document) in self._clean:
            self._clean[id(document)] = examples
        return examples

    def step(self, examples: Sequence[Example], fraction: float) -> float:
        device = self.network.entities.device
        sentences, *tags = zip(*examples, strict=True)
        triggers, entities = (torch.from_numpy(np.concatenate(part)).to(device) for part in tags)
        loss = self.network.train().loss(batch_of(sentences, device), triggers, entities)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._dense, 5.0, foreach=True)
        for optimizer in self.optimizers:
            optimizer.step()
            optimizer.zero_grad()
        return loss.item()

    def find(self, document: Document) -> Tags:
        return tag(self.network.eval(), self.reader.sentences(document))

    def judge(self, dev: Sequence[Document], found: Sequence[Tags]) -> dict[str, float]:
        return self.tune(dev, found)[1]

    def tune(self, dev: Sequence[Document], tags: Sequence[Tags]) -> tuple[float, dict[str, float]]:
        """The threshold with the best TC, and F1 by metric with it."""
        gold, codes = [document.events for document in dev], list(self.reader.event_types)
        trials = {t: [found.events(codes, t) for found in tags] for t in _THRESHOLDS}
        best = max(trials, key=lambda threshold: score(gold, trials[threshold])["TC"].f1)
        return best, f1_by_metric(gold, trials[best])
