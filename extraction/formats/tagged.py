"""Files of `TAG value` lines, with long values wrapped: the family of RIS and MEDLINE."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from extraction.formats.files import File
from extraction.formats.markup import without_markup
from extraction.formats.records import Abstract, Entries, Options, Source, bare_doi, year_in


@dataclass(frozen=True)
class TaggedFormat:
    """`line` captures a tag and its value; `first` opens a record; each field lists its tags, best first."""

    NAME: str
    line: re.Pattern[str]
    first: str
    text: tuple[str, ...]
    doc_id: tuple[str, ...]
    title: tuple[str, ...]
    venue: tuple[str, ...]
    year: tuple[str, ...]

    def matches(self, head: str) -> bool:
        tags = [match[1].upper() for line in head.splitlines()[:600] if (match := self.line.match(line))]
        return self.first in tags[:60] and any(tag in tags for tag in (*self.text, *self.title, "AU"))

    def read(self, file: File, source: Source, options: Options) -> Entries:
        for number, record in self._records(file):
            text, doc_id, title, venue, date = (
                next((record[tag] for tag in tags if record.get(tag)), [""])
                for tags in (self.text, self.doc_id, self.title, self.venue, self.year)
            )
            yield Abstract(
                f"line {number}",
                without_markup(" ".join(text), source),
                bare_doi(doc_id[0]),
                without_markup(" ".join(title), source),
                without_markup(" ".join(venue), source),
                year_in(date[0]),
            )

    def _records(self, file: File) -> Iterator[tuple[int, dict[str, list[str]]]]:
        """Each record's first line number and its lines by tag. A missing first or end tag loses nothing."""
        start, record, tag, width = 1, dict[str, list[str]](), "", 0
        telling = {self.first, *self.text, *self.title}
        with file.text() as stream:
            for number, line in enumerate(stream, 1):
                if match := self.line.match(line.lstrip("\ufeff")):
                    name, gap = match[1].upper(), match.start(2) - match.start(1)
                    if name == self.first or "ER" in record or not record:
                        if telling & record.keys():
                            yield start, record
                        start, record, tag, width = number, {}, "", gap
                    # In an abstract, `AD - a disease` is no tag if the record's are written `TY  - `.
                    if tag not in self.text or gap >= width or (name == "ER" and not match[2].strip()):
                        tag, line = name, match[2]
                        record.setdefault(tag, [])
                if tag and (value := line.strip()):
                    record[tag].append(value)
        if telling & record.keys():
            yield start, record
