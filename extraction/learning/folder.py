"""Encoders from the hub, and models as flat folders of safetensors and JSON."""

import json
import tempfile
from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.utils import logging

from extraction.errors import InputError
from extraction.models import CARD, Card

WEIGHTS = "weights.safetensors"
CHECKPOINT = "checkpoint.safetensors"
_FAULTS = (OSError, ValueError, KeyError, TypeError, AttributeError, RuntimeError, SafetensorError)


def pretrained_encoder(name: str) -> tuple[Any, Any]:
    """An encoder and its tokenizer, by name or folder."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        # Dropout inside attention would cost the fused kernel.
        if hasattr(config, "attention_probs_dropout_prob"):
            config.attention_probs_dropout_prob = 0.0
        model = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, trust_remote_code=False)
        return _bare(model), AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except _FAULTS as error:
        raise InputError(
            f"the encoder {name} could not be loaded. It must be a folder, or a model on the Hugging Face "
            f"hub, which must be reachable the first time. ({str(error).strip().splitlines()[0]})"
        ) from error


def saved_encoder(folder: Path) -> tuple[Any, Any]:
    """A model's encoder, still without its weights, and its tokenizer."""
    logging.set_verbosity_error()
    try:
        config = AutoConfig.for_model(**json.loads((folder / "config.json").read_bytes(), object_hook=_plain))
        options = json.loads((folder / "tokenizer_config.json").read_bytes())
        if any(value for key, value in options.items() if key.endswith(("_file", "_files"))):
            raise ValueError("a model's tokenizer reads only its own files")
        with no_init_weights():
            model = AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except _FAULTS as error:
        raise InputError(f"{folder}: the model's encoder or tokenizer is missing or damaged") from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{folder}: the model's tokenizer is missing or damaged")
    return _bare(model), tokenizer


def _plain(config: dict[str, Any]) -> dict[str, Any]:
    """A model may come from anyone, and these keys can name code for transformers to fetch."""
    return {key: value for key, value in config.items() if "_implementation" not in key}


def _bare(model: Any) -> Any:
    if hasattr(model, "decoder"):
        model = model.get_encoder()
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    return model


def read_tensors(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except _FAULTS as error:
        raise InputError(f"{path} is missing or damaged") from error


def write_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    """`path` is replaced only by a complete file. Tied weights are written once for each name."""
    draft, seen, own = path.with_suffix(".part"), set(), {}
    for name, tensor in tensors.items():
        own[name] = (tensor.clone() if tensor.data_ptr() in seen else tensor).contiguous().cpu()
        seen.add(tensor.data_ptr())
    save_file(own, draft)
    draft.replace(path)


def prepare(folder: Path) -> None:
    """Make sure, before any time is spent, that a model can go here and will replace nothing but a model."""
    folder.mkdir(parents=True, exist_ok=True)
    names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
    if names and names.isdisjoint({WEIGHTS, CHECKPOINT, Path(CHECKPOINT).with_suffix(".part").name}):
        raise InputError(f"{folder} holds files that are no model; name a new or empty folder")
    tempfile.TemporaryFile(dir=folder).close()


def save_model(folder: Path, card: Card, tensors: dict[str, Tensor], *parts: Any) -> None:
    """The card goes first and comes last, so a folder with a card is never a mix of two models."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as name:
        draft = Path(name)
        write_tensors(tensors, draft / WEIGHTS)
        for part in parts:
            part.save_pretrained(draft)
        (draft / CARD).write_bytes(msgspec.json.format(msgspec.json.encode(card)))
        (folder / CARD).unlink(missing_ok=True)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == CARD):
            path.replace(folder / path.name)
    (folder / CHECKPOINT).unlink(missing_ok=True)
