"""The network: encoder, BiLSTM, and scores for those cells of the grid that can matter."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.exceeds.labels import Labels
from extraction.exceeds.layers import (
    DISTANCES,
    Biaffine,
    BiAttention,
    ConditionalLayerNorm,
    Dropout,
    distance_bucket,
)
from extraction.exceeds.reader import SPELLING_BUCKETS, Batch
from extraction.exceeds.settings import Settings
from extraction.learning.bilstm import BiLSTM

HEAD, TAIL, JUMP_FROM, JUMP_TO, TRIGGER, INSIDE = range(6)
"""A token's tags. From INSIDE on there is one for each kind of nugget that may cover it."""

_SPELLING_WIDTH = 32
_CLOSINGS_PER_TOKEN = 3.0
_JUMPS_PER_TOKEN = 0.75


class Words(NamedTuple):
    """A batch as the network has read it. Each tensor starts with [windows, tokens]."""

    states: Tensor
    tags: Tensor
    mask: Tensor
    landmarks: Tensor
    """Running counts of sentence ends, likely heads and likely triggers."""
    attended: Tensor | None
    """BiAttention's grid."""

    def window(self, row: int, length: int) -> Words:
        """One window of the batch, without its padding."""
        own = (slice(row, row + 1), slice(length))
        attended = None if self.attended is None else self.attended[(*own, slice(length))].contiguous()
        return Words(self.states[own], self.tags[own], self.mask[own], self.landmarks[own], attended)


class CellScorer(nn.Module):
    """The paper's S = R + Z in some cells."""

    def __init__(self, settings: Settings, labels: int) -> None:
        super().__init__()
        hidden, channels = settings.hidden, settings.channels
        self.norm = ConditionalLayerNorm(hidden, channels)
        self.distance = nn.Embedding(DISTANCES, channels)
        self.between = nn.Linear(hidden, channels)
        self.passed = nn.Linear(6, channels)
        self.attended = nn.Linear(2 * settings.biattention, channels) if settings.biattention else None
        self.mix = nn.Linear(channels, channels)
        self.output = nn.Linear(channels, labels, bias=False)
        self.biaffine = Biaffine(hidden, settings.biaffine, labels) if settings.biaffine else None
        nn.init.normal_(self.distance.weight, std=0.5)
        nn.init.normal_(self.passed.weight, std=0.5)

    def forward(self, words: Words, cells: Tensor, rows: Tensor, row: Tensor) -> Tensor:
        """[cells, labels] for [cells, 3] of window, row and column. `rows[row]` are the rows' states."""
        window, i, j = cells.unbind(1)
        length = words.mask.shape[1]
        columns, column = words.states.flatten(0, 1), window * length + j
        first, last = window * length + torch.minimum(i, j), window * length + torch.maximum(i, j)

        values = self.between(words.states).float()
        sums = values.cumsum(1)
        between = sums.flatten(0, 1).index_select(0, last) - (sums - values).flatten(0, 1).index_select(
            0, first
        )
        landmarks = words.landmarks.flatten(0, 1)
        passed = landmarks[torch.maximum(last - 1, first)] - landmarks[first]

        hidden = self.norm(rows, columns, row, column) + between / (last - first + 1)[:, None]
        hidden = hidden + self.distance(distance_bucket(j - i))
        hidden = hidden + self.passed(torch.cat([-2 * passed, -passed / 3], dim=1).exp())
        if self.attended is not None and words.attended is not None:
            attended = words.attended.flatten(0, 2).index_select(0, (window * length + i) * length + j)
            hidden = hidden + self.attended(attended)
        scores = self.output(functional.gelu(self.mix(functional.gelu(hidden)))).float()
        return scores if self.biaffine is None else scores + self.biaffine(rows, columns, row, column)


class Network(nn.Module):
    reach: Tensor
    """[2, DISTANCES]: how often a THL, and an HTL that jumps, spans each distance."""

    def __init__(self, encoder: Any, settings: Settings, labels: Labels) -> None:
        super().__init__()
        self.encoder = encoder
        for name, module in list(encoder.named_modules()):
            if isinstance(module, nn.Dropout):
                encoder.set_submodule(name, Dropout(module.p))
        width, hidden, roles = encoder.config.hidden_size, settings.hidden, max(len(labels.roles), 1)
        self.layer_weights = nn.Parameter(torch.linspace(-1, 1, encoder.config.num_hidden_layers + 1))
        self.spelling = nn.Embedding(SPELLING_BUCKETS, _SPELLING_WIDTH)
        self.dropout = Dropout(settings.dropout)
        self.lstm = BiLSTM(width + 3 * _SPELLING_WIDTH, hidden)
        self.skip = nn.Linear(width + 3 * _SPELLING_WIDTH, hidden)
        self.norm = nn.LayerNorm(hidden)
        self.attention = BiAttention(hidden, settings.biattention) if settings.biattention else None
        self.tagger = nn.Linear(hidden, INSIDE + labels.kinds)
        self.chain_scorer = CellScorer(settings, labels.kinds + 2)
        self.link_scorer = CellScorer(settings, 2 * roles)
        self.event_type = nn.Embedding(len(labels.event_types), hidden)
        self.chain_bias = nn.Parameter(torch.zeros(DISTANCES, labels.kinds + 2))
        self.link_bias = nn.Parameter(torch.zeros(DISTANCES, roles))
        self.register_buffer("reach", torch.zeros(2, DISTANCES))
        nn.init.normal_(self.spelling.weight, std=0.1)
        nn.init.normal_(self.event_type.weight, std=0.5)

    def forward(self, batch: Batch) -> Words:
        output = self.encoder(
            input_ids=batch.pieces, attention_mask=batch.piece_mask, output_hidden_states=True
        )
        layers = zip(self.layer_weights.softmax(0), output.hidden_states, strict=True)
        pieces: Any = sum(weight * functional.layer_norm(layer, layer.shape[-1:]) for weight, layer in layers)
        pooling = functional.one_hot(batch.owners, batch.mask.shape[1] + 1)[..., :-1].transpose(1, 2).float()
        words = (pooling / pooling.sum(2, keepdim=True).clamp(min=1)) @ pieces
        words = self.dropout(torch.cat([words.float(), self.spelling(batch.spelling).flatten(2)], dim=-1))
        with torch.autocast(words.device.type, enabled=False):
            context = self.lstm(words, batch.mask)
        states = self.dropout(self.norm(2 * context + self.skip(words)))
        tags = self.tagger(states).float()
        marks = torch.cat([batch.ends[..., None], tags[..., [HEAD, TRIGGER]].detach().sigmoid()], dim=-1)
        attended = None if self.attention is None else self.attention(states, batch.mask)
        return Words(states, tags, batch.mask, marks.cumsum(1), attended)

    @torch.no_grad()
    def likely_cells(self, words: Words) -> Tensor:
        """[windows, tokens, tokens]: the cells worth scoring for THL and HTL, a fixed number a token.

        They join each token to the next, and the likeliest tails to heads and ends of jumps.
        """
        positions = torch.arange(words.mask.shape[1], device=words.mask.device)
        offsets = positions - positions[:, None]
        buckets = distance_bucket(offsets)
        inside = words.mask[:, :, None] & words.mask[:, None]
        tags = functional.logsigmoid(words.tags[..., :TRIGGER]).masked_fill(~words.mask[..., None], -1e4)
        chosen = (offsets == 1) & inside
        tokens = int(words.mask.sum())
        for row, column, reach, share in (
            (TAIL, HEAD, self.reach[0], _CLOSINGS_PER_TOKEN),
            (JUMP_FROM, JUMP_TO, self.reach[1], _JUMPS_PER_TOKEN),
        ):
            scores = (tags[:, :, None, row] + tags[:, None, :, column] + reach[buckets]).flatten()
            best = scores.topk(min(int(share * tokens) + 16, len(scores)), sorted=False).indices
            chosen.view(-1)[best] = True
        return chosen & inside

    def chains(self, words: Words, cells: Tensor) -> Tensor:
        """Logits of THL and HTL, [cells, kinds + 2], for [cells, 3] of window, row and column."""
        row = cells[:, 0] * words.mask.shape[1] + cells[:, 1]
        scores = self.chain_scorer(words, cells, words.states.flatten(0, 1), row)
        return scores + self.chain_bias.index_select(0, distance_bucket(cells[:, 2] - cells[:, 1]))

    def links(self, words: Words, pairs: Tensor) -> Tensor:
        """Logits of EAL, [pairs, roles]: the sum over the cells of the argument's head and tail.

        `pairs` is [pairs, 5] of window, trigger tail, event type, argument head and argument tail.
        """
        window, trigger, event_type, head, _ = pairs.unbind(1)
        types = self.event_type.num_embeddings
        keys, row = ((window * words.mask.shape[1] + trigger) * types + event_type).unique(
            return_inverse=True
        )
        rows = words.states.flatten(0, 1).index_select(0, keys // types) + self.event_type(keys % types)
        cells = torch.cat([pairs[:, [0, 1, 3]], pairs[:, [0, 1, 4]]])
        at_head, at_tail = self.link_scorer(words, cells, rows, row.repeat(2)).chunk(2)
        bias = self.link_bias.index_select(0, distance_bucket(head - trigger))
        return at_head.chunk(2, dim=1)[0] + at_tail.chunk(2, dim=1)[1] + bias
