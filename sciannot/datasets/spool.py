"""Records put aside as they are read, so that a fault in the last is known before the first is stored."""

import tempfile
from collections.abc import Iterable, Iterator

import msgspec

from extraction.events import Document
from extraction.formats.reading import Record
from extraction.formats.records import Source

_decode = msgspec.json.Decoder(tuple[Document, int, str, str]).decode


class Spool:
    def __init__(self, records: Iterable[Record]) -> None:
        self._sources: dict[int, Source] = {}
        self._file = tempfile.SpooledTemporaryFile(2**25)  # noqa: SIM115 (it lives as long as this object)
        self.size = 0
        for record in records:
            self.size += 1
            self._sources[id(record.source)] = record.source
            line = msgspec.json.encode((record.document, id(record.source), record.file, record.place))
            self._file.write(line + b"\n")

    def __iter__(self) -> Iterator[Record]:
        self._file.seek(0)
        for line in self._file:
            document, source, file, place = _decode(line)
            yield Record(document, self._sources[source], file, place)
