from functools import lru_cache
from pathlib import Path
from typing import Self
from unicodedata import normalize

from tokenizers import Tokenizer

from extraction.errors import InputError

_FILE = "tokenizer.json"
_LONGEST_WORD = 100


class Vocabulary:
    """A word's vector is the mean of its rows: its word pieces, or the one row of a vectors file."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer, self.size = tokenizer, tokenizer.get_vocab_size()
        self.rows = lru_cache(maxsize=100_000)(self._rows)

    def _rows(self, word: str) -> list[int]:
        word = normalize("NFKC", word[:_LONGEST_WORD])
        return self.tokenizer.encode(word, add_special_tokens=False).ids or [0]

    def save_pretrained(self, folder: Path) -> None:
        self.tokenizer.save(str(folder / _FILE))

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(Tokenizer.from_file(str(folder / _FILE)))
        except Exception as error:  # the library raises nothing narrower
            raise InputError(f"{folder}: the model's tokenizer is missing or damaged") from error
