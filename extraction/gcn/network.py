"""The detector of section 4: embeddings, a BiLSTM, the graph convolution, and BIO tags."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.gcn.graph import Graph, edge_labels
from extraction.gcn.sentences import OUTSIDE, Batch, Reader
from extraction.gcn.settings import Settings
from extraction.learning.bilstm import BiLSTM

_TAGGER_WINDOW = 3


class Network(nn.Module):
    def __init__(self, settings: Settings, reader: Reader) -> None:
        super().__init__()
        self.settings, entity_tags = settings, 1 + 2 * len(reader.entity_types)
        self.words = nn.EmbeddingBag(reader.vocabulary.size, settings.word, sparse=True)
        self.tagger = nn.Sequential(
            nn.Linear(_TAGGER_WINDOW * settings.word, settings.lstm),
            nn.ReLU(),
            nn.Linear(settings.lstm, entity_tags),
        )
        self.entities = nn.Parameter(0.3 * torch.randn(entity_tags, settings.entity))
        self.lstm = BiLSTM(settings.word + settings.entity, 2 * settings.lstm)
        self.to_node = nn.Linear(2 * settings.lstm, settings.node)
        self.graph = Graph(settings, len(reader.relations))
        self.classifier = nn.Linear(settings.node, 1 + 2 * len(reader.event_types))

    @torch.no_grad()
    def start_biases(self, triggers: np.ndarray) -> None:
        """Each tag starts at its share of the biased loss, or the first epoch would teach only that most are O."""
        shares = np.bincount(triggers, minlength=self.classifier.out_features) + 0.5
        shares[OUTSIDE] /= self.settings.bias_weight
        self.classifier.bias.copy_(torch.from_numpy(np.log(shares / shares.sum())))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """For the batch's words in turn: logits of their trigger tags and their entity tags, and their states."""
        mask = batch.mask
        words = _padded(self._drop(self.words(batch.rows, batch.first_rows)), mask)
        around = functional.pad(words, (0, 0, _TAGGER_WINDOW // 2, _TAGGER_WINDOW // 2))
        entities = self.tagger(around.unfold(1, _TAGGER_WINDOW, 1)[mask].flatten(1))
        # In training too, the detector reads the tagger's guess, so it never learns to lean on gold nuggets.
        typed = _padded(entities.detach().softmax(-1) @ self.entities, mask)
        states = self.to_node(self._drop(self.lstm(torch.cat([words, typed], -1), mask)))
        labels = edge_labels(batch.heads, batch.relations, mask, self.settings.distances)
        states = self.graph(states, labels, mask)[mask]
        return self.classifier(states), entities, states

    def loss(self, batch: Batch, triggers: Tensor, entities: Tensor) -> Tensor:
        """Equation 6 and the tagger's cross-entropy, for each word."""
        trigger_logits, entity_logits, _ = self(batch)
        weights = torch.where(triggers == OUTSIDE, 1, self.settings.bias_weight)
        biased = functional.cross_entropy(trigger_logits, triggers, reduction="none") * weights
        return biased.mean() + functional.cross_entropy(entity_logits, entities)

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.settings.dropout, self.training)


def _padded(values: Tensor, mask: Tensor) -> Tensor:
    return values.new_zeros(*mask.shape, values.shape[-1]).index_put((mask,), values)
