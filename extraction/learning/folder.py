"""Models as flat folders of safetensors and JSON."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import msgspec
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from extraction.errors import InputError
from extraction.models import CARD, CHECKPOINT, WEIGHTS, Card

FILE_FAULTS = (OSError, ValueError, KeyError, TypeError, AttributeError, RuntimeError, SafetensorError)
"""What the libraries raise for a file that is missing or damaged."""


def read_tensors(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except FILE_FAULTS as error:
        raise InputError(f"{path} is missing or damaged") from error


def write_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    """`path` is replaced only by a complete file. Tied weights are written once for each name."""
    draft, seen, own = path.with_name(f".{path.stem}.part"), set(), {}
    for name, tensor in tensors.items():
        own[name] = (tensor.clone() if tensor.data_ptr() in seen else tensor).contiguous().cpu()
        seen.add(tensor.data_ptr())
    save_file(own, draft)
    draft.replace(path)


def prepare(folder: Path) -> None:
    """Make sure, before any time is spent, that a model can be written here."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


def save_model(folder: Path, card: Card, tensors: dict[str, Tensor], *parts: Any) -> None:
    """The card goes first and comes last, so a folder with a card is never a mix of two models."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as name:
        draft = Path(name)
        write_tensors(tensors, draft / WEIGHTS)
        for part in parts:
            part.save_pretrained(draft)
        (draft / CARD).write_bytes(msgspec.json.format(msgspec.json.encode(card)))
        shutil.copymode(draft / CARD, draft / WEIGHTS)  # safetensors writes for its owner alone
        (folder / CARD).unlink(missing_ok=True)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == CARD):
            path.replace(folder / path.name)
    (folder / CHECKPOINT).unlink(missing_ok=True)
