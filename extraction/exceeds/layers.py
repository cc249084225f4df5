"""The parts of the paper's section 5.2. All but BiAttention work on a list of cells, not the whole grid."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_EDGES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 64, 128)
DISTANCES = 2 * len(_EDGES) + 1


def distance_bucket(offsets: Tensor) -> Tensor:
    """Signed distances as numbers below DISTANCES: exact when near, coarse when far."""
    size = torch.bucketize(offsets.abs(), torch.tensor(_EDGES, device=offsets.device), right=True)
    return len(_EDGES) + offsets.sign() * size


class Dropout(nn.Dropout):
    """Cuts eight random bytes from each draw. On a CPU, torch's own spends most of its time drawing."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training or not self.p or inputs.device.type != "cpu":
            return super().forward(inputs)
        draws = torch.empty(inputs.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        levels, dropped = draws.view(torch.uint8)[: inputs.numel()].view(inputs.shape), int(256 * self.p)
        return inputs * levels.to(inputs.dtype).ge_(dropped).mul_(256 / (256 - dropped))


class ConditionalLayerNorm(nn.Module):
    """A cell is its column's word, normalised, then scaled and shifted by its row's word."""

    def __init__(self, inputs: int, channels: int) -> None:
        super().__init__()
        self.value, self.gamma, self.beta = (nn.Linear(inputs, channels) for _ in range(3))
        nn.init.ones_(self.gamma.bias)

    def forward(self, rows: Tensor, columns: Tensor, row: Tensor, column: Tensor) -> Tensor:
        """[cells, channels] for the cells that join `rows[row]` and `columns[column]`."""
        scale, shift = self.gamma(rows).index_select(0, row), self.beta(rows).index_select(0, row)
        return torch.addcmul(shift, scale, self._normalised(columns).index_select(0, column))

    def dense(self, words: Tensor) -> Tensor:
        """[windows, tokens, inputs] to [windows, tokens, tokens, channels]."""
        scale, shift = self.gamma(words)[:, :, None], self.beta(words)[:, :, None]
        return torch.addcmul(shift, scale, self._normalised(words)[:, None])

    def _normalised(self, words: Tensor) -> Tensor:
        values = self.value(words)
        return functional.layer_norm(values, values.shape[-1:]).to(values.dtype)


class BiAttention(nn.Module):
    """Each cell attends to its row and to its column."""

    def __init__(self, inputs: int, channels: int) -> None:
        super().__init__()
        self.norm = ConditionalLayerNorm(inputs, channels)
        self.distance = nn.Embedding(DISTANCES, channels)
        self.along_row = nn.Linear(channels, 3 * channels, bias=False)
        self.along_column = nn.Linear(channels, 3 * channels, bias=False)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """[windows, tokens, inputs] to [windows, tokens, tokens, 2 * channels]."""
        positions = torch.arange(words.shape[1], device=words.device)
        grid = self.norm.dense(words)
        grid = grid + self.distance(distance_bucket(positions - positions[:, None])).to(grid.dtype)
        keys = None if len(mask) == 1 else mask[:, None, None]
        by_row = _attend(self.along_row(grid), keys)
        by_column = _attend(self.along_column(grid.transpose(1, 2)), keys)
        return torch.cat([by_row, by_column.transpose(1, 2)], dim=-1)


def _attend(projected: Tensor, keys: Tensor | None) -> Tensor:
    query, key, value = projected.chunk(3, -1)
    return functional.scaled_dot_product_attention(query, key, value, keys)


class Biaffine(nn.Module):
    """The paper's R. A constant 1 on each side makes its linear terms and its bias part of one product."""

    def __init__(self, inputs: int, width: int, labels: int) -> None:
        super().__init__()
        self.start, self.end = nn.Linear(inputs, width), nn.Linear(inputs, width)
        self.weight = nn.Parameter(torch.zeros(labels, width + 1, width + 1))

    def forward(self, rows: Tensor, columns: Tensor, row: Tensor, column: Tensor) -> Tensor:
        """[cells, labels] for the cells that join `rows[row]` and `columns[column]`."""
        starts = functional.pad(functional.gelu(self.start(rows)), (0, 1), value=1)
        ends = functional.pad(functional.gelu(self.end(columns)), (0, 1), value=1).index_select(0, column)
        labels, width, _ = self.weight.shape
        if width < labels:
            products = starts.index_select(0, row)[:, :, None] * ends[:, None]
            return functional.linear(products.flatten(1), self.weight.flatten(1)) / width**0.5
        halves = torch.einsum("ri,lij->rlj", starts, self.weight).index_select(0, row)
        return (halves * ends[:, None]).sum(-1) / width**0.5
