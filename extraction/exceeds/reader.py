"""From a document's words to the numbers that the network reads."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import torch
from torch import Tensor

from extraction.events import Document

SPELLING_BUCKETS = 8192
_MAX_PIECES = 12
"""Of one word. A longer one, such as a DNA sequence, is read by its two ends."""


class Text(NamedTuple):
    pieces: np.ndarray
    edges: np.ndarray
    """[tokens + 1]: how many pieces lie before each token."""
    spelling: np.ndarray
    """[tokens, 3]: hashes of the shape, the beginning and the ending."""
    ends: np.ndarray
    """[tokens]: whether it ends a sentence."""


class Batch(NamedTuple):
    pieces: Tensor
    """[windows, pieces]"""
    piece_mask: Tensor
    owners: Tensor
    """[windows, pieces]: each piece's token; `tokens` for padding and special pieces."""
    spelling: Tensor
    """[windows, tokens, 3]"""
    ends: Tensor
    mask: Tensor
    """[windows, tokens]"""

    def to(self, device: torch.device) -> Batch:
        return Batch(*(tensor.to(device) for tensor in self))


class Reader:
    """Reads each word as its author wrote it, so raw text and its lower-cased tokens give the same numbers.

    A reader that is not `cased`, because its training text had no capitals, lowers everything.
    """

    def __init__(self, tokenizer: Any, cased: bool) -> None:
        self.tokenizer, self.cased = tokenizer, cased
        plain, framed = (tokenizer("a", add_special_tokens=flag)["input_ids"] for flag in (False, True))
        start = framed.index(plain[0])
        self._before, self._after = framed[:start], framed[start + len(plain) :]
        self.special_pieces = len(framed) - len(plain)
        self._unknown = tokenizer.unk_token_id or 0
        self._blank = tokenizer.mask_token_id or self._unknown
        self._word = lru_cache(maxsize=100_000)(self._read_word)

    def read(self, document: Document, lower: bool = False) -> Text:
        words = document.words if self.cased and not lower else [word.lower() for word in document.words]
        read = [self._word(word) for word in words]
        has_capitals = any(word[:1].isupper() for word in words)
        ends = [
            word in (".", "?", "!") and not after[:1].isdigit() and not (has_capitals and after.islower())
            for word, after in zip(words, [*words[1:], ""], strict=False)
        ]
        return Text(
            np.fromiter(chain.from_iterable(pieces for pieces, _ in read), dtype=np.int64),
            np.cumsum([0, *(len(pieces) for pieces, _ in read)]),
            np.array([spelling for _, spelling in read], dtype=np.int64).reshape(-1, 3),
            np.array(ends, dtype=bool),
        )

    def _read_word(self, word: str) -> tuple[list[int], list[int]]:
        word = unicodedata.normalize("NFKC", word if len(word) <= 100 else word[:50] + word[-50:])
        pieces = self.tokenizer(" " + word, add_special_tokens=False, split_special_tokens=True)["input_ids"]
        if len(pieces) > _MAX_PIECES:
            pieces = pieces[: _MAX_PIECES // 2] + pieces[-_MAX_PIECES // 2 :]
        classes = ("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word)
        shape = "".join("".join(run)[:2] for _, run in groupby(classes))[:6]
        features = (f"s{shape}", f"b{word[:4].lower()}", f"e{word[-3:].lower()}")
        hashes = [
            1 + crc32(feature.encode(errors="replace")) % (SPELLING_BUCKETS - 1) for feature in features
        ]
        return pieces or [self._unknown], hashes

    def batch(self, windows: Sequence[tuple[Text, int, int]], word_dropout: float = 0) -> Batch:
        """Pad runs of tokens to one length. `word_dropout` hides that share of their words."""
        tokens = max(stop - start for _, start, stop in windows)
        width = self.special_pieces + max(
            text.edges[stop] - text.edges[start] for text, start, stop in windows
        )
        pieces = np.full((len(windows), width), self.tokenizer.pad_token_id or 0, dtype=np.int64)
        piece_mask, owners = np.zeros_like(pieces), np.full_like(pieces, tokens)
        spelling = np.zeros((len(windows), tokens, 3), dtype=np.int64)
        ends, mask = np.zeros((2, len(windows), tokens), dtype=bool)
        for row, (text, start, stop) in enumerate(windows):
            length, own = stop - start, text.pieces[text.edges[start] : text.edges[stop]]
            owner = np.repeat(np.arange(length), np.diff(text.edges[start : stop + 1]))
            spelling[row, :length], ends[row, :length] = text.spelling[start:stop], text.ends[start:stop]
            mask[row, :length] = True
            if word_dropout:
                hidden = (torch.rand(length) < word_dropout).numpy()
                own = np.where(hidden[owner], self._blank, own)
                spelling[row, :length][hidden, 1:] = 0
            framed = [*self._before, *own.tolist(), *self._after]
            pieces[row, : len(framed)], piece_mask[row, : len(framed)] = framed, 1
            owners[row, len(self._before) : len(self._before) + len(own)] = owner
        return Batch(*map(torch.from_numpy, (pieces, piece_mask, owners, spelling, ends, mask)))
