"""RIS, and its relatives that Web of Science, EndNote and RefWorks export as plain text."""

import re

from extraction.formats.tagged import TaggedFormat

_STANDARD_TAGS = "A[1-6BDNUV]|BT|C[1-8ANPTY]|D[ABOP]|E[DPRT]|I[DS]|J[12AFO]|KW|L[1-4ABK]|M[1-3]|N[12V]|OP"
_STANDARD_TAGS += "|P[BMPY]|R[INP]|S[ENPT]|T[1-3AITY]|U[1-5R]|V[LO]|Y[12]"
_STANDARD_TAGS += "|CR|F[NUX]|J[9I]|M[AH]|NR|P[AITU]|WE|Z9"  # those of Web of Science

RIS = TaggedFormat(
    "RIS",
    # Before a single space only a standard tag is one: `MS - multiple sclerosis` is a wrapped line.
    re.compile(rf"\s*([A-Za-z][A-Za-z0-9](?=\s\s[-–—])|{_STANDARD_TAGS})\s{{1,2}}[-–—]\s?(.*)"),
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
