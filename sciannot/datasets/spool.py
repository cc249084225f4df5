"""Putting things aside in a temporary file, so that memory stays flat however large an import is."""

import tempfile
from collections.abc import Iterable, Iterator

import msgspec

from extraction.events import Document
from extraction.formats.reading import Record
from extraction.formats.records import Source


class Spool[Item]:
    """First add, then iterate."""

    def __init__(self, shape: type[Item]) -> None:
        self._decode = msgspec.json.Decoder(shape).decode
        self._file = tempfile.SpooledTemporaryFile(2**25)  # noqa: SIM115 (it lives as long as this object)
        self.size = 0

    def add(self, item: Item) -> None:
        self.size += 1
        self._file.write(msgspec.json.encode(item) + b"\n")

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        return map(self._decode, self._file)


class SpooledRecords:
    """Records read to their end, so that a fault in the last is known before the first is stored."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._sources: dict[int, Source] = {}
        self._spool = Spool(tuple[Document, int, str, str])
        for record in records:
            self._sources[id(record.source)] = record.source
            self._spool.add((record.document, id(record.source), record.file, record.place))
        self.size = self._spool.size

    def __iter__(self) -> Iterator[Record]:
        for document, source, file, place in self._spool:
            yield Record(document, self._sources[source], file, place)
