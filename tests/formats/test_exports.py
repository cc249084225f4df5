"""The quirks of what reference managers, databases and spreadsheets export."""

import json
import re

import pytest
from click.testing import CliRunner

from extraction.errors import InputError
from extraction.formats.files import File
from extraction.formats.reading import read
from extraction.formats.tables import Table
from sciannot.cli import main
from tests.formats.samples import PAPERS, SAMPLES, table, workbook
from tests.formats.test_abstracts import papers, reading_of

GERMAN = ("Kennung", "Titel", "Kurzfassung", "Jahr")


def texts(content, name="export.txt", **options):
    return [text for _, text, _ in papers(content, name, **options)]


def test_zotero_bibtex_gives_plain_characters_and_a_doi_loses_its_braces():
    abstract = (
        r"{\textless}i{\textgreater}E. coli{\textless}/i{\textgreater} {\textbar} a{\textunderscore}b "
        r"{\textquotedbl}x{\textasciicircum}2{\textquotedbl}, p \textless{}0.05, n {\ensuremath{>}} 2 \&amp; \foo"
    )
    [document] = reading_of(f"@article{{a, DOI = {{{{10.1/a\\_b}}}}, abstract = {{{abstract}}}}}").documents()
    assert (document.doc_id, document.text) == ("10.1/a_b", r'E. coli | a_b "x^2", p <0.05, n > 2 & \foo')


@pytest.mark.parametrize(
    "template",
    [
        "TY  - JOUR\nAB  - {}\nER  -\n",
        "Title,Abstract\nT,{}\n",
        "<xml><records><record><abstract><![CDATA[{}]]></abstract></record></records></xml>",
    ],
)
def test_html_formatting_and_entities_go_and_what_only_looks_like_them_stays(template):
    written = "<p>H<sub>2</sub>O &amp; p &lt; 0.05 in &#956;m; R&D; a&times b &notes; x<y</p>"
    assert texts(template.format(written)) == ["H2O & p < 0.05 in μm; R&D; a&times b &notes; x<y"]


@pytest.mark.parametrize("indent", [" ", "\t", " " * 6])
@pytest.mark.parametrize("format_", ["MEDLINE", "RIS", "Web of Science plain text", "EndNote tagged text"])
def test_space_before_a_records_first_tag_changes_nothing(format_, indent):
    assert papers(re.sub(r"(?m)^(?=PMID|TY|PT|%0)", indent, SAMPLES[format_])) == PAPERS


@pytest.mark.parametrize(
    "content",
    [
        "TY  - JOUR\nAB  - We test.\nAD - a disease.\nMS - another.\nKW  - word\nER  -\n",
        "PT J\nAB We test.\n   AD - a disease.\n   MS - another.\nC1 Somewhere\nER\nEF",
    ],
)
def test_a_line_of_an_abstract_that_looks_like_a_tag_stays_in_it(content):
    assert texts(content) == ["We test. AD - a disease. MS - another."]


@pytest.mark.parametrize("dash", ["  - ", " - "])
@pytest.mark.parametrize("first", ["TY  - JOUR\n", ""])
def test_a_wrapped_line_of_ris_is_no_tag_however_the_tags_are_spaced(dash, first):
    record = "TI  - Imaging in\nMS - a review\nAB  - We test.\nCSF - a fluid.\nMS - a disease.\nPY  - 2020\nER  -\n"
    content = f"{first}{record}TY  - JOUR\n{record}".replace("  - ", dash)
    assert (
        papers(content) == [("Imaging in MS - a review", "We test. CSF - a fluid. MS - a disease.", 2020)] * 2
    )


def test_only_a_bare_er_ends_an_abstract():
    content = "TY  - JOUR\nAB  - We test.\nER - a receptor.\nER -\nTI  - Next\nAB  - So do we.\n"
    assert texts(content) == ["We test. ER - a receptor.", "So do we."]


def test_bibtex_joins_parts_and_strings_also_in_an_entry_whose_key_recurs():
    entry = '@article{a, journal = PROC # { 2020}, year = 2020, abstract = "We test C# " # {and F# = 1} # "{"}."}\n'
    content = '@string{acl = "ACL"}\n@string{proc = "Proc. of " # acl}\n' + entry * 2
    found = [(d.venue, d.year, d.text) for d in reading_of(content).documents()]
    assert found == [("Proc. of ACL 2020", 2020, 'We test C# and F# = 1".')] * 2
    with pytest.raises(InputError, match="a value is over the limit"):
        papers('@string{a = "x"}\n' + "@string{a = a # a}\n" * 40)
    with pytest.raises(InputError, match="one record is over"):
        papers('@string{a = "x"}\n' + "@string{a = a # a}\n" * 18 + '@string{b = a # "y"}\n' * 200)


def test_a_record_without_its_first_tag_or_with_many_authors_is_read():
    assert papers(SAMPLES["RIS"].replace("TY  - JOUR\n", "", 1)) == PAPERS
    assert papers(SAMPLES["RIS"].replace("JOUR\n", "JOUR\n" + "A1  - Doe\n" * 70)) == PAPERS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1. J Logs. 2020.\n\nLexhold.\n\nDoe J.\n\nWe test.\n\nPMID: 1\n", r"PubMed's Abstract \(text\)"),
        ("Scopus\nEXPORT DATE: 4 May 2020\n\nDoe J.\nLexhold\nABSTRACT: We test.\n", "Scopus's plain text"),
        ("Doe\nAbstract: We test.\n\nRoe\nAbstract: So do we.\n", "2 lines start with Abstract"),
        ("Abstract\nWe test one.\nWe test two.\n", "the line Abstract may head a column"),
        (table("\t", GERMAN).encode("utf-16"), r"none of its columns \(Kennung, Titel"),
        (table(",", GERMAN), r"none of its columns \(Kennung, Titel"),
        (
            "p1\tWe test one of the parsers that others wrote before us.\np2\tSo do we.\n",
            "none of its columns",
        ),
        ("id,text,summary\n1,We test.,Short.\n", r"none of its columns \(id, text, summary\)"),
        ("Title,Abstract,Year\nA,We test\nand go on,2020\n", "line 2: the row has fewer cells"),
        ("Title,Abstract,Notes\nA,We test, and go on.,\n", "line 2: the row has more cells"),
        ('Title\tAbstract\nA\t"We ""test""."\nB\t"Big" data.\n', "line 3: a quotation mark is not closed"),
    ],
    ids=range(11),
)
@pytest.mark.parametrize("paragraphs", [False, True])
def test_what_would_be_misread_is_refused(content, message, paragraphs):
    with pytest.raises(InputError, match=message):
        papers(content, paragraphs=paragraphs)


@pytest.mark.parametrize(
    "text",
    [
        "Abstract\nWe test one of the\nparsers. It reads\nour logs.",
        "Background, aims, results\nWe test one, two, three.",
        "\tWe test one.\n\tWe test two.",
        "Title: Lexhold\nAbstract: We test.\nPMID: 1",
    ],
)
def test_prose_is_still_one_abstract(text):
    assert texts(text) == [text.strip()]


def test_web_of_science_cells_are_bare_unless_a_spreadsheet_quoted_them():
    rows = ["PT\tTI\tAB", 'J\t"Open\tWe test.\t', 'J\tSize 5"\t"We ""test"", too."\t']
    assert papers("\n".join(rows)) == [('"Open', "We test.", None), ('Size 5"', 'We "test", too.', None)]


def test_joined_tables_are_read_each_by_its_own_header():
    joined = "\ufeff" + table() + "\ufeff" + table(header=('"DOI"', "Title", "Abstract", "Year"))
    assert papers(joined + "\ufeffAbstract,Title\nWe test.,Last\n") == [
        *PAPERS * 2,
        ("Last", "We test.", None),
    ]


def test_excels_errors_are_empty_cells_in_any_language():
    errors = ["#NV", "#N/D", "#Н/Д", "#WERT!", "#¡VALOR!", "#¿NOMBRE?", "#DIV/0!", "######"]
    assert texts("\n".join(["Abstract", *errors, "#MeToo grew."]), "a.csv") == ["#MeToo grew."]


def test_csl_json_gives_year_and_venue_and_no_account_number():
    record = {"id": "http://zotero.org/users/123/items/AB12", "abstract": "We test."}
    record |= {"container-title": "J Logs", "issued": {"date-parts": [["2020", 1]]}}
    [document] = reading_of(json.dumps([record])).documents()
    assert (document.doc_id, document.venue, document.year) == ("AB12", "J Logs", 2020)


def test_json_by_columns_is_a_table_and_a_list_of_sentences_is_not():
    columns = dict(zip(("title", "abstract", "year"), zip(*PAPERS, strict=True), strict=True))
    assert papers(json.dumps(columns)) == PAPERS
    assert papers(json.dumps({key: dict(enumerate(each)) for key, each in columns.items()})) == PAPERS
    assert texts(json.dumps({"abstract": ["We test.", "It works."], "labels": [1, 2]})) == [
        "We test. It works."
    ]


def test_files_that_lie_beside_a_corpus_are_passed_over_even_if_named():
    beside = {
        "annotation.conf": b"[entities]\nAPP\n",
        "README.md": b"Cite @article{a, abstract = {Ours.}}",
        "LICENSE-MIT": b"Permission is granted.",
        "~$a.xlsx": b"\x05Alice\0",
    }
    files = beside | {"a.xlsx": workbook(), "license-plates.txt": b"We read plates."}
    reading = read([File.of_bytes(*each) for each in files.items()])
    assert [d.doc_id for d in reading.documents()] == ["2021", "2022", "license-plates"]
    assert [each.file for each in reading.report.left_out] == list(beside)


def test_convert_keeps_different_papers_that_share_an_id(tmp_path):
    (tmp_path / "a.csv").write_text("id,abstract\n1,We test one.\n2,We test two.\n")
    (tmp_path / "b.csv").write_text("id,abstract\n1,Another paper.\n2,We test two.\n1,Another paper.\n")
    output = tmp_path / "out.json"
    CliRunner().invoke(main, ["convert", str(tmp_path), "-o", str(output)], catch_exceptions=False)
    assert [(each["doc_id"][:2], each["abstract"]) for each in json.loads(output.read_bytes())] == [
        ("1", "We test one."),
        ("2", "We test two."),
        ("1~", "Another paper."),
    ]


def test_a_latex_table_holds_any_name_as_text():
    assert r"{[}\ensuremath{\alpha}] 5\% & 1 \\" in Table("T", ["Role", "N"], [["[α] 5%", 1]]).latex()
