"""The values of a JSON array or of JSON Lines, one at a time, however large the file."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from extraction.errors import InputError

_CHUNK = 2**20
_SPACE = re.compile(r"[\s\ufeff]*")
_decode = json.JSONDecoder(strict=False).raw_decode


class _Window:
    """The unread part of a stream, and the line that it starts on."""

    def __init__(self, stream: IO[str]) -> None:
        self.stream, self.text, self.at, self.line = stream, "", 0, 1

    def peek(self) -> str:
        """The next visible character, or "" at the end."""
        while True:
            self.move(_SPACE.match(self.text, self.at).end())  # type: ignore[union-attr]
            if self.at < len(self.text) or not self._grow():
                return self.text[self.at : self.at + 1]

    def move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def value(self) -> Any:
        while True:
            try:
                value, end = _decode(self.text, self.at)
            except json.JSONDecodeError as error:
                cut_short = error.pos > len(self.text) - 12 or error.msg.startswith("Unterminated")
                if not (cut_short and self._grow()):
                    line = self.line + self.text.count("\n", self.at, error.pos)
                    raise InputError(
                        f"line {line}: not valid JSON: {error.msg.removesuffix(' at')}"
                    ) from error
            except (RecursionError, ValueError) as error:
                raise InputError(f"line {self.line}: a value is nested too deeply or is too long") from error
            else:
                self.move(end)
                return value

    def _grow(self) -> bool:
        more = self.stream.read(max(_CHUNK, (len(self.text) - self.at) // 2))
        if more:
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)


def values(stream: IO[str]) -> Iterator[tuple[str, Any]]:
    """Each item of a top-level array, or each top-level value, with its place."""
    window = _Window(stream)
    number = 0
    while start := window.peek():
        if start != "[":
            yield f"line {window.line}", window.value()
            continue
        window.move(window.at + 1)
        while window.peek() != "]":
            number += 1
            yield f"record {number}", window.value()
            if window.peek() == ",":
                window.move(window.at + 1)
            elif window.peek() != "]":
                raise InputError(f"line {window.line}: not valid JSON: no comma or ] after record {number}")
        window.move(window.at + 1)
