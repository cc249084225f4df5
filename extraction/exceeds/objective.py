"""What the network is trained towards, and where its biases start."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from extraction.exceeds.decoding import find_triggers, legal_pairs
from extraction.exceeds.grid import Grid
from extraction.exceeds.labels import Labels
from extraction.exceeds.layers import DISTANCES, distance_bucket
from extraction.exceeds.network import HEAD, INSIDE, JUMP_FROM, JUMP_TO, TAIL, TRIGGER, Network, Words

_TAG_WEIGHT = 0.5
_JUMP_WEIGHT = 4.0
"""Jumps are rare, and decoding only compares them with each other."""


class Targets(NamedTuple):
    tags: Tensor
    """[windows, tokens, tags]"""
    cells: Tensor
    """[cells, 3]: those that hold a THL or an HTL."""
    chains: Tensor
    pairs: Tensor
    """[pairs, 5]: the gold triggers and gold nuggets that the schema lets an EAL join."""
    links: Tensor
    legal: Tensor
    """[pairs, roles]"""

    def to(self, device: torch.device) -> Targets:
        return Targets(*(tensor.to(device) for tensor in self))


def targets_of(grids: Sequence[Grid], labels: Labels) -> Targets:
    tags = np.zeros((len(grids), max(grid.length for grid in grids), INSIDE + labels.kinds), dtype=np.float32)
    parts = []
    for window, grid in enumerate(grids):
        nuggets, chains, own = grid.nuggets(), grid.chains(), tags[window]
        for offsets, kinds in zip(*nuggets, strict=True):
            own[offsets[0], HEAD] = own[offsets[-1], TAIL] = 1
            own[offsets[-1], TRIGGER] += kinds[labels.first_event :].max()
            own[offsets, INSIDE:] += kinds
        rows, columns = chains.cells.T
        jumps = (chains.probabilities[:, labels.step] > 0) & (columns != rows + 1)
        own[rows[jumps], JUMP_FROM] = own[columns[jumps], JUMP_TO] = 1
        pairs = legal_pairs(find_triggers(nuggets, labels, nuggets.kinds.size), nuggets, labels)
        cells, pair_cells = (np.insert(array, 0, window, axis=1) for array in (chains.cells, pairs.cells))
        parts.append((cells, chains.probabilities, pair_cells, grid.links(pairs.cells), pairs.fits))
    joined = (torch.from_numpy(np.concatenate(arrays)) for arrays in zip(*parts, strict=True))
    return Targets(torch.from_numpy(tags).clamp(max=1), *joined)


def loss(network: Network, words: Words, targets: Targets) -> Tensor:
    """Binary cross-entropy, summed over the tags, the likely and gold chain cells, and the legal pairs."""
    total = _TAG_WEIGHT * _summed(words.tags, targets.tags, words.mask[..., None])

    chosen = network.likely_cells(words)
    gold = targets.cells.unbind(1)
    chosen[gold] = True
    cells = chosen.nonzero()
    wanted = targets.chains.new_zeros(len(cells), targets.chains.shape[1])
    wanted[chosen.flatten().cumsum(0).view_as(chosen)[gold] - 1] = targets.chains
    # Whether a nugget is broken is asked only where there is one.
    asked = torch.ones_like(wanted)
    asked[:, -2] = wanted[:, :-2].amax(1)
    asked[:, -1] += (_JUMP_WEIGHT - 1) * wanted[:, -1] * (cells[:, 2] != cells[:, 1] + 1)
    total = total + _summed(network.chains(words, cells), wanted, asked)

    if len(targets.pairs):
        total = total + _summed(network.links(words, targets.pairs), targets.links, targets.legal)
    return total


def _summed(logits: Tensor, wanted: Tensor, asked: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits.float(), wanted, asked.float(), reduction="sum")


@torch.no_grad()
def start_biases(network: Network, grids: Iterable[Grid], labels: Labels) -> None:
    """Start each label's bias, by distance, at its log-odds in `grids`.

    Without this, the first few hundred steps only teach that nearly every cell is empty.
    """
    tags, tokens = torch.zeros(INSIDE + labels.kinds), 0
    chains, cells = torch.zeros(DISTANCES, labels.kinds + 2), torch.zeros(DISTANCES)
    links, pairs = torch.zeros(2, DISTANCES, len(labels.roles))
    for grid in grids:
        targets = targets_of([grid], labels)
        tags += targets.tags[0].sum(0)
        tokens += grid.length
        offsets = torch.arange(1 - grid.length, grid.length)
        cells.index_add_(0, distance_bucket(offsets), (grid.length - offsets.abs()).float())
        chains.index_add_(0, distance_bucket(targets.cells[:, 2] - targets.cells[:, 1]), targets.chains)
        buckets = distance_bucket(targets.pairs[:, 3] - targets.pairs[:, 1])
        links.index_add_(0, buckets, targets.links * targets.legal)
        pairs.index_add_(0, buckets, targets.legal)

    closings = chains[:, : labels.kinds].sum(1)
    network.tagger.bias.copy_(_log_odds(tags, tags.new_tensor(tokens)))
    network.chain_bias.copy_(_log_odds(chains, cells[:, None] + 100))
    network.chain_bias[:, labels.broken] = _log_odds(chains[:, labels.broken], closings + 1)
    network.link_bias[:, : len(labels.roles)] = _log_odds(links, pairs + 1)
    network.reach.copy_(_log_odds(torch.stack([closings, chains[:, labels.step]]), cells + 100))
    # No jump leads to the same or the next token.
    network.reach[1, DISTANCES // 2 : DISTANCES // 2 + 2] = -1e4


def _log_odds(found: Tensor, among: Tensor) -> Tensor:
    return ((found + 0.1) / (among + 0.2)).logit(eps=1e-5)
