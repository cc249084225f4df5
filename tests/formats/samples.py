"""Two invented papers, written out as each kind of program saves them."""

import io
import json

from openpyxl import Workbook

FIRST = "Müller’s parser reads H2O logs; accuracy rose 5% over R&D baselines (p < 0.05)."
SECOND = 'We call it "Lexhold", and release it. It needs no labels.'
PAPERS = [("Reading logs", FIRST, 2021), ("Lexhold", SECOND, 2022)]


def _xml(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("H2O", "H<sub>2</sub>O")


def _quoted(text):
    return '"' + text.replace('"', '""') + '"'


def table(separator=",", header=("DOI", "Title", "Abstract", "Year")):
    rows = [header, *((f"10.1/{y}", title, _quoted(text), str(y)) for title, text, y in PAPERS)]
    return "".join(separator.join(row) + "\n" for row in rows)


def workbook(*above):
    book, out = Workbook(), io.BytesIO()
    for row in (*above, ("PMID", "Title", "Abstract", "Year"), *((y, t, text, y) for t, text, y in PAPERS)):
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def _each(write):
    return "".join(write(*paper) for paper in PAPERS)


def _latex(text):
    return text.replace("ü", r"{\"u}").replace("&", r"\&").replace("parser", r"\texttt{parser}")


def _wrapped(text):
    return text.replace(" it", "\n      it", 1)


_RECORDS = [{"id": y, "title": title, "abstract": text, "year": y} for title, text, y in PAPERS]

SAMPLES = {
    "ACL Anthology XML": "<collection id='x.acl'>"
    + _each(
        lambda title, text, year: (
            f"<volume id='v{year}'><meta><year>{year}</year></meta><paper id='1'>"
            f"<title>{title}</title><abstract>{_xml(text)}</abstract></paper></volume>"
        )
    )
    + "</collection>",
    "PubMed XML": "<?xml version='1.0'?>\n<PubmedArticleSet>"
    + _each(
        lambda title, text, year: (
            f"<PubmedArticle><MedlineCitation><PMID>{year}</PMID><Article>"
            f"<Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue></Journal>"
            f"<ArticleTitle>{title}</ArticleTitle><Abstract><AbstractText>{_xml(text)}</AbstractText>"
            "</Abstract></Article></MedlineCitation></PubmedArticle>"
        )
    )
    + "</PubmedArticleSet>",
    "arXiv Atom": "<feed xmlns='http://www.w3.org/2005/Atom'>"
    + _each(
        lambda title, text, year: (
            f"<entry><id>http://arxiv.org/abs/{year}.1v2</id><title>{title}</title>"
            f"<summary> {_wrapped(_xml(text))}\n</summary><published>{year}-01-02</published></entry>"
        )
    )
    + "</feed>",
    "EndNote XML": "<xml><records>"
    + _each(
        lambda title, text, year: (
            f"<record><titles><title><style>{title}</style></title></titles>"
            f"<dates><year>{year}</year></dates><abstract>{_xml(text)}</abstract></record>"
        )
    )
    + "</records></xml>",
    "BibTeX": _each(
        lambda title, text, year: (
            f"@Article{{same,\n Title = {{{{{title}}}}},\n year = {year},\n"
            f" ABSTRACT = {{{_wrapped(_latex(text))}}}\n}}\n"
        )
    ),
    "RIS": _each(
        lambda title, text, year: f"TY  - JOUR\nTI  - {title}\nPY  - {year}//\nN2  - {text}\nER  -\n\n"
    ),
    "MEDLINE": _each(
        lambda title, text, year: f"PMID- {year}\nDP  - {year} Jan\nTI  - {title}\nAB  - {_wrapped(text)}\n\n"
    ),
    "Web of Science plain text": "FN Clarivate\nVR 1.0\n"
    + _each(lambda title, text, year: f"PT J\nTI {title}\nAB {_wrapped(text)}\nPY {year}\nER\n\n"),
    "EndNote tagged text": _each(
        lambda title, text, year: f"%0 Journal Article\n%T {title}\n%D {year}\n%X {text}\n\n"
    ),
    "RefWorks tagged text": _each(
        lambda title, text, year: f"RT Journal Article\nA1 Doe\nT1 {title}\nAB {text}\nYR {year}\n\n"
    ),
    "CSV": table(),
    "TSV": table("\t"),
    "JSON": json.dumps(_RECORDS, indent=1, ensure_ascii=False),
    "JSON Lines": "".join(json.dumps(record) + "\n" for record in _RECORDS),
}
