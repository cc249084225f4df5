"""RIS, and its relatives that Web of Science, EndNote and RefWorks export as plain text."""

import re

from extraction.formats.tagged import TaggedFormat

RIS = TaggedFormat(
    "RIS",
    re.compile(r"\s*([A-Za-z][A-Za-z0-9](?=  -)|[A-Z][A-Z0-9])\s{1,2}[-–—]\s?(.*)"),
    first="TY",
    text=("AB", "N2"),
    doc_id=("DO", "AN"),
    title=("TI", "T1"),
    venue=("T2", "JF", "JO", "JA", "BT"),
    year=("PY", "Y1", "DA"),
)
WEB_OF_SCIENCE = TaggedFormat(
    "Web of Science plain text",
    # Three spaces start a wrapped line.
    re.compile(r"(?: {0,2}|\s+(?=PT [A-Z]\s*$))([A-Z][A-Z0-9])(?:\s|$)(.*)"),
    first="PT",
    text=("AB",),
    doc_id=("DI", "UT"),
    title=("TI",),
    venue=("SO",),
    year=("PY",),
)
ENDNOTE_TAGGED = TaggedFormat(
    "EndNote tagged text",
    re.compile(r"\s*(%\S)\s(.*)"),
    first="%0",
    text=("%X",),
    doc_id=("%R",),
    title=("%T",),
    venue=("%J", "%B"),
    year=("%D",),
)
REFWORKS = TaggedFormat(
    "RefWorks tagged text",
    re.compile(r" ?([A-Z][A-Z0-9])\s(.*)"),
    first="RT",
    text=("AB",),
    doc_id=("DO",),
    title=("T1",),
    venue=("JF", "JO", "T2"),
    year=("YR", "FD"),
)
