"""Choosing a device, and the quickest arithmetic that it has."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import torch

from extraction.errors import InputError
from extraction.models import Precision

# oneDNN keeps a kernel for each shape that it meets, and every batch has new ones. With its default of
# 1,024 kernels, training takes twice the memory and is no quicker.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def choose_device(name: str | None, threads: int | None) -> torch.device:
    if threads:
        torch.set_num_threads(threads)
    name = name or ("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
        torch.empty(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"the device {name} cannot be used: {str(error).splitlines()[0]}") from error
    return device


@contextmanager
def explaining_full_gpu() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError(
            "the GPU has too little free memory: end other programs on it, or use a smaller preset or the CPU"
        ) from error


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
