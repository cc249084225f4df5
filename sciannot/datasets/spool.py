"""Records put aside as they are read, so that a fault in the last is known before the first is stored."""

import tempfile
from collections.abc import Iterable, Iterator

import msgspec

from extraction.events import Document
from extraction.formats.reading import Record
from extraction.formats.records import Source

_decode = msgspec.json.Decoder(tuple[Document, int, str, str]).decode
_TOKENS_IN_MEMORY = 500_000


class Spool:
    """The first records stay in memory, and the rest go to a temporary file."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._first: list[Record] = []
        self._sources: dict[int, Source] = {}
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
        self.size = tokens = 0
        for record in records:
            self.size += 1
            tokens += len(record.document.tokens)
            if tokens <= _TOKENS_IN_MEMORY:
                self._first.append(record)
            else:
                self._sources[id(record.source)] = record.source
                line = msgspec.json.encode((record.document, id(record.source), record.file, record.place))
                self._file.write(line + b"\n")

    def __iter__(self) -> Iterator[Record]:
        yield from self._first
        self._file.seek(0)
        for line in self._file:
            document, source, file, place = _decode(line)
            yield Record(document, self._sources[source], file, place)
