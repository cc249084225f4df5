"""MEDLINE text: PubMed's own format, also saved as .nbib."""

import re

from extraction.formats.tagged import TaggedFormat

MEDLINE = TaggedFormat(
    "MEDLINE",
    re.compile(r"(?: {0,2}|\s+(?=PMID-))(?=.{4}[-–—])([A-Za-z]{2,4})\s*[-–—](?:\s|$)(.*)"),
    first="PMID",
    text=("AB", "OAB"),
    doc_id=("PMID",),
    title=("TI", "BTI"),
    venue=("JT", "TA"),
    year=("DP",),
)
