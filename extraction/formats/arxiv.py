"""The Atom feed that the arXiv API answers with."""

import re

from extraction.formats.files import File
from extraction.formats.records import Abstract, Entries, LeftOut, Options, Source, unwrap, year_in
from extraction.formats.xml_elements import elements, root_name, text_at

NAME = "arXiv Atom"


def matches(head: str) -> bool:
    return root_name(head) == "feed"


def read(file: File, source: Source, options: Options) -> Entries:
    for number, (entry, _) in enumerate(elements(file, "entry"), 1):
        address, summary = text_at(entry, "id"), unwrap(text_at(entry, "summary"))
        if "/api/errors" in address:
            yield LeftOut(f"entry {number}", f"arXiv answered with an error: {summary}", broken=True)
            continue
        paper = re.search(r"arxiv\.org/abs/(.+?)(v\d+)?$", address)
        yield Abstract(
            f"entry {number}",
            summary,
            paper[1] if paper else address,
            unwrap(text_at(entry, "title")),
            "arXiv" if paper else "",
            year_in(text_at(entry, "published", "updated")),
        )
