"""What an import has to say about single records."""

import tempfile
from typing import Literal

from msgspec import Struct

from extraction.formats.tables import csv_text

Topic = Literal["broken", "left_out", "duplicate", "kept", "schema"]
TOPICS: dict[Topic, str] = {
    "broken": "Broken",
    "left_out": "Left out",
    "duplicate": "Duplicate, left out",
    "kept": "Kept",
    "schema": "Kept, but breaks the schema",
}
_EXAMPLES, _GROUPS = 20, 50


class Group(Struct):
    """The records with one remark: how many, and the first of them."""

    topic: Topic
    reason: str
    count: int = 0
    examples: list[str] = []


class Notes:
    """Keeps a summary in memory, and every note in `file`, as CSV."""

    def __init__(self) -> None:
        self._groups: dict[tuple[Topic, str], Group] = {}
        self.file = tempfile.SpooledTemporaryFile(2**20)  # noqa: SIM115 (it lives as long as this object)
        self.file.write(
            csv_text([["file", "record", "id", "outcome", "reason", "detail"]]).encode("utf-8-sig")
        )

    def add(
        self, topic: Topic, reason: str, file: str, place: str, doc_id: str = "", detail: str = ""
    ) -> None:
        row = [file, place, doc_id, TOPICS[topic], reason, detail]
        self.file.write(csv_text([row]).encode(errors="replace"))
        if (topic, reason) not in self._groups and len(self._groups) >= _GROUPS:
            reason, detail = "for other reasons", reason
        group = self._groups.setdefault((topic, reason), Group(topic, reason))
        group.count += 1
        if len(group.examples) < _EXAMPLES:
            where = ", ".join(filter(None, (file, place))) + (f" ({doc_id})" if doc_id not in place else "")
            group.examples.append(f"{where}: {detail}" if detail else where)

    def groups(self) -> list[Group]:
        return sorted(
            self._groups.values(), key=lambda group: (list(TOPICS).index(group.topic), -group.count)
        )
