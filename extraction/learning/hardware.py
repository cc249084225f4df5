"""Choosing a device, and the quickest arithmetic that it has."""

import os
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import Tensor, nn

from extraction.errors import InputError
from extraction.models import Precision

# oneDNN keeps a kernel for each shape that it meets, and every batch has new ones. With its default of
# 1,024 kernels, training takes twice the memory and is no quicker.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def choose_device(name: str | None, threads: int | None) -> torch.device:
    if threads:
        torch.set_num_threads(threads)
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.empty(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"the device {name} cannot be used: {str(error).splitlines()[0]}") from error
    return device


def quick_precisions(device: torch.device) -> list[Precision]:
    """Those that the device has instructions for, the quickest first. Emulated, they lose to float32."""
    if device.type == "cuda":
        return ["bfloat16"] if torch.cuda.is_bf16_supported(including_emulation=False) else []
    flags = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    needs: dict[Precision, str] = {"int8": "avx512_vnni", "bfloat16": "avx512_bf16"}
    return [precision for precision, flag in needs.items() if flags.get(flag)]


def training_dtype(device: torch.device) -> torch.dtype:
    if "bfloat16" in quick_precisions(device):
        return torch.bfloat16
    return torch.float16 if device.type == "cuda" else torch.float32


def mixed(device: torch.device, dtype: torch.dtype) -> AbstractContextManager[Any]:
    return torch.autocast(device.type, None if dtype == torch.float32 else dtype, dtype != torch.float32)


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


def linear_layers(module: nn.Module) -> dict[str, nn.Linear]:
    return {name: layer for name, layer in module.named_modules() if isinstance(layer, nn.Linear)}
