"""How surprising GPT-2 finds each sentence."""

import os
from collections.abc import Iterator, Sequence
from math import exp
from pathlib import Path

lazy import torch
lazy from huggingface_hub import snapshot_download
lazy from huggingface_hub.errors import HFValidationError
lazy from torch.nn.functional import cross_entropy
lazy from torch.nn.utils.rnn import pad_sequence
lazy from transformers import AutoModelForCausalLM, AutoTokenizer
lazy from transformers.utils import logging

from extraction.errors import Missing

GPT2 = "openai-community/gpt2"
_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]
_BATCH = 512


def fetch() -> Path:
    """GPT-2's folder. It is downloaded the first time."""
    name = os.environ.get("SCIANNOT_GPT2") or GPT2
    try:
        return Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=_FILES))
    except (OSError, HFValidationError) as error:
        raise _missing(name) from error


def _missing(name: object) -> Missing:
    return Missing(
        f"GPT-2 could not be loaded from {name}. Run `hf download {GPT2} {' '.join(_FILES)}`, "
        "or set SCIANNOT_GPT2 to its folder."
    )


def perplexities(texts: Sequence[str]) -> Iterator[tuple[int, float]]:
    """Each text's index and its perplexity a word piece, the longest texts first."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    folder = fetch()
    try:
        tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise _missing(folder) from error
    limit = model.config.max_position_embeddings
    pieces = [torch.tensor([tokenizer.bos_token_id, *tokenizer.encode(text)[:limit]]) for text in texts]
    waiting = sorted(range(len(texts)), key=lambda index: -len(pieces[index]))
    while waiting:
        size = max(1, _BATCH // len(pieces[waiting[0]]))
        batch, waiting = waiting[:size], waiting[size:]
        # Padding follows the text, so a causal model never reads it.
        padded = pad_sequence([pieces[index] for index in batch], batch_first=True, padding_value=-100)
        with torch.inference_mode():
            logits = model(padded[:, :-1].clamp(min=0), use_cache=False).logits
            losses = [
                cross_entropy(row, wanted).item() for row, wanted in zip(logits, padded[:, 1:], strict=True)
            ]
        yield from zip(batch, map(exp, losses), strict=True)
