"""Each quick form against the paper's plain formula."""

import pytest
import torch
from torch import nn
from torch.nn import functional

from extraction.exceeds.layers import Biaffine, BiAttention, ConditionalLayerNorm, Dropout, distance_bucket
from extraction.exceeds.precision import BFloat16Linear, Int8Linear
from extraction.learning.bilstm import BiLSTM

ROW, COLUMN = torch.tensor([0, 4, 4, 2]), torch.tensor([3, 0, 4, 2])


@pytest.fixture
def words():
    torch.manual_seed(0)
    return torch.randn(5, 8)


def test_conditional_layer_norm_in_some_cells_equals_the_whole_grid(words):
    layer = ConditionalLayerNorm(8, 6)
    values = layer.value(words)
    normalised = (values - values.mean(1, keepdim=True)) / (
        values.var(1, correction=0, keepdim=True) + 1e-5
    ).sqrt()
    grid = layer.gamma(words)[:, None] * normalised + layer.beta(words)[:, None]
    torch.testing.assert_close(layer.dense(words[None])[0], grid)
    torch.testing.assert_close(layer(words, words, ROW, COLUMN), grid[ROW, COLUMN])


@pytest.mark.parametrize("labels", [2, 9])
def test_biaffine_in_some_cells_equals_the_papers_formula(words, labels):
    layer = Biaffine(8, 3, labels)
    nn.init.normal_(layer.weight)
    start, end = functional.gelu(layer.start(words)), functional.gelu(layer.end(words))
    u, w, b = (
        layer.weight[:, :3, :3],
        torch.cat([layer.weight[:, :3, 3], layer.weight[:, 3, :3]], 1),
        layer.weight[:, 3, 3],
    )
    plain = [
        start[i] @ u @ end[j] + w @ torch.cat([start[i], end[j]]) + b
        for i, j in zip(ROW, COLUMN, strict=True)
    ]
    torch.testing.assert_close(layer(words, words, ROW, COLUMN), torch.stack(plain) / 2)


def test_biattention_equals_attention_over_each_row_and_column_and_ignores_padding(words):
    layer = BiAttention(8, 4)
    grid = layer.norm.dense(words[None, :3])[0] + layer.distance(
        distance_bucket(torch.arange(3) - torch.arange(3)[:, None])
    )

    def attention(line, projection):
        query, key, value = projection(line).chunk(3, -1)
        return (query @ key.T / 2).softmax(-1) @ value

    rows = torch.stack([attention(grid[i], layer.along_row) for i in range(3)])
    columns = torch.stack([attention(grid[:, j], layer.along_column) for j in range(3)], dim=1)
    mask = torch.arange(5) < torch.tensor([[3], [5]])
    torch.testing.assert_close(layer(words.expand(2, 5, 8), mask)[0, :3, :3], torch.cat([rows, columns], -1))


def test_the_bilstm_equals_torchs_own_and_ignores_padding(words):
    layer, plain = BiLSTM(8, 6), nn.LSTM(8, 3, bidirectional=True)
    reverse = {f"{name}_reverse": tensor for name, tensor in layer.backward.state_dict().items()}
    plain.load_state_dict(layer.onward.state_dict() | reverse)
    padded = layer(words.expand(2, 5, 8), torch.arange(5) < torch.tensor([[3], [5]]))
    torch.testing.assert_close(padded[0, :3], plain(words[:3])[0])
    torch.testing.assert_close(padded[1], plain(words)[0])


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.2)(torch.ones(300, 333))
    assert (dropped == 0).float().mean() == pytest.approx(0.2, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_lower_precisions_stay_close_despite_an_outlying_channel():
    torch.manual_seed(0)
    linear, inputs = nn.Linear(64, 32).requires_grad_(False), torch.randn(2, 20, 64)
    inputs[..., 0] *= 100
    exact = linear(inputs)
    for quick in (Int8Linear(linear, inputs.abs().amax((0, 1))), BFloat16Linear(linear)):
        assert (quick(inputs) - exact).norm() / exact.norm() < 0.01
