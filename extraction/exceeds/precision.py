"""Running the encoder's linear layers, which do nearly all its work, at a lower precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from extraction.models import Precision

PEAKS = "peaks."
"""In a weights file, the prefix of what `Int8Linear` needs."""


class _Lowered(nn.Module):
    weight = torch.empty(0)
    """Some encoders cast a layer's inputs to the type of its weight."""


class Int8Linear(_Lowered):
    """A linear layer in 8-bit integers. Each token has its own scale, so one outlier spoils no other."""

    def __init__(self, linear: nn.Linear, peaks: Tensor) -> None:
        """`peaks` are the largest inputs seen in each channel. Half their spread moves into the weights."""
        super().__init__()
        weight = linear.weight.detach()
        spread = (peaks.clamp(min=1e-3) / weight.abs().amax(0).clamp(min=1e-5)).sqrt()
        weight = weight * spread
        self.shrink = 1 / spread
        self.scale = weight.abs().amax(1).clamp(min=1e-8) / 127
        self.integers = (weight / self.scale[:, None]).round().to(torch.int8).t().contiguous()
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1]) * self.shrink
        scale = rows.abs().amax(1, keepdim=True).clamp_(min=1e-8).div_(127)
        product = torch._int_mm(rows.div_(scale).round_().to(torch.int8), self.integers).float()
        torch.addcmul(self.bias, product.mul_(scale), self.scale, out=product)
        return product.view(*inputs.shape[:-1], -1)


class BFloat16Linear(_Lowered):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.rounded = linear.weight.detach().bfloat16()
        self.bias = None if linear.bias is None else linear.bias.detach().bfloat16()

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs.bfloat16(), self.rounded, self.bias).float()


def _linear_layers(module: nn.Module) -> dict[str, nn.Linear]:
    return {name: layer for name, layer in module.named_modules() if isinstance(layer, nn.Linear)}


@contextmanager
def recording_peaks(encoder: nn.Module) -> Iterator[dict[str, Tensor]]:
    """Fills with the largest input that each channel of each linear layer gets."""
    layers = _linear_layers(encoder)
    peaks = {PEAKS + name: torch.zeros(layer.in_features) for name, layer in layers.items()}

    def record(name: str, _: Any, inputs: tuple[Tensor]) -> None:
        peaks[name] = torch.maximum(peaks[name], inputs[0].abs().flatten(0, -2).amax(0).cpu())

    hooks = [layer.register_forward_pre_hook(partial(record, PEAKS + name)) for name, layer in layers.items()]
    try:
        yield peaks
    finally:
        for hook in hooks:
            hook.remove()


def lower_precision(encoder: nn.Module, precision: Precision, peaks: dict[str, Tensor]) -> None:
    if precision != "float32":
        for name, layer in _linear_layers(encoder).items():
            quick = Int8Linear(layer, peaks[PEAKS + name]) if precision == "int8" else BFloat16Linear(layer)
            encoder.set_submodule(name, quick)


@contextmanager
def trying(encoder: nn.Module, precision: Precision, peaks: dict[str, Tensor]) -> Iterator[None]:
    layers = _linear_layers(encoder)
    lower_precision(encoder, precision, peaks)
    try:
        yield
    finally:
        for name, layer in layers.items():
            encoder.set_submodule(name, layer)
