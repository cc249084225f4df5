"""PubMed XML, as efetch and the annual baseline write it."""

from xml.etree.ElementTree import Element

from extraction.formats.files import File
from extraction.formats.records import Abstract, Entries, Options, Source, unwrap, year_in
from extraction.formats.xml_elements import elements, root_name, text_at

NAME = "PubMed XML"
_RECORDS = ("PubmedArticle", "PubmedBookArticle")


def matches(head: str) -> bool:
    return root_name(head) in ("PubmedArticleSet", *_RECORDS)


def read(file: File, source: Source, options: Options) -> Entries:
    for article, _ in elements(file, *_RECORDS):
        pmid = text_at(article, "*/PMID")
        parts = article.findall(".//Abstract/AbstractText")
        if parts:
            source.drop(
                "abstracts in other languages or for other readers", len(article.findall(".//OtherAbstract"))
            )
        yield Abstract(
            f"PMID {pmid}",
            " ".join(
                filter(None, map(_labelled, parts or article.findall(".//OtherAbstract[1]/AbstractText")))
            ),
            pmid,
            unwrap(text_at(article, ".//ArticleTitle", ".//BookTitle")),
            text_at(article, ".//Journal/Title", ".//BookTitle"),
            year_in(text_at(article, ".//PubDate/Year", ".//PubDate/MedlineDate")),
        )


def _labelled(part: Element) -> str:
    """A part of a structured abstract, written as PubMed's MEDLINE export writes it."""
    text, label = unwrap(text_at(part, ".")), part.get("Label", "")
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text
