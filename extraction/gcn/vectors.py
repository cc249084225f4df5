"""The word vectors that training starts from."""

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers
from torch import Tensor

from extraction.errors import InputError
from extraction.gcn.settings import Settings
from extraction.gcn.vocabulary import Vocabulary
from extraction.learning.encoders import pretrained_encoder

_UNKNOWN = "[UNK]"
_COMMONEST = 100_000
"""Of a vectors file, these first words are kept, and any later one that training has."""


def starting_vectors(settings: Settings, words: Collection[str]) -> tuple[Vocabulary, Tensor]:
    """The table is [rows, settings.word]. `words` are those of the training documents."""
    if settings.vectors:
        tokenizer, table = _from_file(Path(settings.vectors), {word.lower() for word in words})
    else:
        encoder, pieces = pretrained_encoder(settings.encoder)
        tokenizer, table = pieces.backend_tokenizer, encoder.get_input_embeddings().weight.detach()
        if hasattr(tokenizer.pre_tokenizer, "add_prefix_space"):
            tokenizer.pre_tokenizer.add_prefix_space = True
    vocabulary = Vocabulary(tokenizer)
    return vocabulary, _fitted(table[: vocabulary.size], settings.word)


def _fitted(table: Tensor, width: int) -> Tensor:
    """The principal components of a table that is too wide; zeros beside one that is too narrow."""
    table = table - table.mean(0)
    if table.shape[1] > width:
        table = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -width:]
    return torch.nn.functional.pad(table * 0.3 / table.std().clamp(min=1e-9), (0, width - table.shape[1]))


def _from_file(path: Path, words: set[str]) -> tuple[Tokenizer, Tensor]:
    found: dict[str, np.ndarray] = {}
    try:
        for word, numbers in _lines(path):
            if word not in found and (len(found) < _COMMONEST or word in words):
                found[word] = np.array(numbers.split(), dtype=np.float32)
        table = torch.from_numpy(np.stack(list(found.values())))
        if not table.numel() or not table.isfinite().all():
            raise ValueError("no numbers")
    except ValueError as error:
        raise InputError(
            f"{path} is no text file of word vectors: each line must hold a word and as many numbers as the others"
        ) from error
    new = [_UNKNOWN, *sorted(words - found.keys())]
    tokenizer = Tokenizer(models.WordLevel({w: row for row, w in enumerate([*new, *found])}, _UNKNOWN))
    tokenizer.normalizer = normalizers.Lowercase()
    return tokenizer, torch.cat(
        [table.mean(0) + torch.randn(len(new), table.shape[1]) * table.std() / 3, table]
    )


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines):
            word, _, numbers = line.replace("\t", " ").rstrip().partition(" ")
            is_header = number == 0 and word.isdigit() and numbers.isdigit()
            if word and not is_header:
                yield word.lower(), numbers
