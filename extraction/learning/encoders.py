"""Encoders and their tokenizers, from the hub or from a model's folder. Importing this takes seconds."""

import json
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.initialization import no_init_weights
from transformers.utils import logging

from extraction.errors import InputError
from extraction.learning.folder import FILE_FAULTS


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
    except FILE_FAULTS as error:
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
    except FILE_FAULTS as error:
        raise InputError(f"{folder}: the model's encoder or tokenizer is missing or damaged") from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{folder}: the model's tokenizer is missing or damaged")
    return _bare(model), tokenizer


def _plain(config: dict[str, Any]) -> dict[str, Any]:
    """A model may come from anyone, and these keys can name code for transformers to fetch."""
    return {key: value for key, value in config.items() if "_implementation" not in key}


def _bare(model: PreTrainedModel) -> Any:
    if hasattr(model, "decoder"):
        model = model.get_encoder()
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    return model
