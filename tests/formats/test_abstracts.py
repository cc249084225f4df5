import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.errors import InputError
from extraction.formats import json_values
from extraction.formats.files import File
from extraction.formats.reading import Options, read
from tests.formats.samples import FIRST, PAPERS, SAMPLES, SECOND, table, workbook


def reading_of(content, name="export.txt", **options):
    content = content.encode() if isinstance(content, str) else content
    return read([File.of_bytes(name, content)], Options(**options))


def papers(content, name="export.txt", **options):
    return [(d.title, d.text, d.year) for d in reading_of(content, name, **options).documents()]


SAVED = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "through a word processor": lambda text: text.replace("  - ", "\u00a0 – ").encode(),
    "empty lines around": lambda text: f"\n\n{text}\n\n".encode(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("format_", SAMPLES)
def test_every_format_gives_the_same_papers_however_it_was_saved_and_named(format_, saved):
    reading = reading_of(SAVED[saved](SAMPLES[format_]))
    assert [(d.title, d.text, d.year) for d in reading.documents()] == PAPERS
    assert [source.format for source in reading.report.sources] == [format_.removesuffix(" Lines")]


@pytest.mark.parametrize(
    "content",
    [
        table(";"),
        table("|"),
        table(header=("doi", " TITLE ", "abstract_text", "Publication Year")),
        "Search: logs AND parsers\n\n" + table().replace("\n", "\n,,,\n"),
        "sep=;\n" + table(";"),
        workbook(),
        workbook(["My reading list"], []),
        json.dumps({"total": 2, "data": json.loads(SAMPLES["JSON"])}),
    ],
    ids=range(8),
)
def test_tables_as_people_save_them(content):
    assert papers(content) == PAPERS


def test_a_number_in_a_sheet_is_an_id_without_decimals():
    assert [d.doc_id for d in reading_of(workbook()).documents()] == ["2021", "2022"]


def test_a_placeholder_is_an_empty_cell():
    reading = reading_of("DOI,PMID,Title,Abstract\nn/a,7,NaN,We test.\n10.1/a,8,Lost,#REF!\n")
    assert [(d.doc_id, d.title) for d in reading.documents()] == [("7", "")]
    assert reading.report.reasons() == {"it has no abstract": 1}


def test_columns_can_be_chosen_and_a_misspelt_one_is_refused():
    content = table(header=("DOI", "Titel", "Kurzfassung", "Year"))
    with pytest.raises(InputError, match=r"no abstracts: none of its columns \(DOI, Titel, Kurzfassung"):
        papers(content)
    assert papers(content, columns={"abstract": "kurzfassung", "title": "Titel"}) == PAPERS
    with pytest.raises(InputError, match="there is no column Kurz; the files have DOI"):
        papers(content, columns={"abstract": "Kurz"})


def test_volumes_can_be_chosen_and_the_rest_are_reported():
    reading = reading_of(SAMPLES["ACL Anthology XML"], volumes=["v2022"])
    assert [d.doc_id for d in reading.documents()] == ["x.acl-v2022.1"]
    assert reading.report.reasons() == {"its volume was not chosen": 1}
    with pytest.raises(InputError, match=r"no volume mian; the files have x\.acl-v2021, x\.acl-v2022"):
        papers(SAMPLES["ACL Anthology XML"], volumes=["mian"])


def test_a_text_file_is_one_abstract_or_one_for_each_paragraph():
    text = f"{FIRST}\r\n\r\n{SECOND}\n"
    assert [(d.doc_id, d.text) for d in reading_of(text, "p1.txt").documents()] == [("p1", text.strip())]
    assert [text for _, text, _ in papers(text, paragraphs=True)] == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table() + '10.1/3,Open,"never closed,2020\n', "line 4: a quotation mark is not closed"),
        (table() + "10.1/3,Shifted,one, two,2020\n", "line 4: the row has more cells than the header"),
        (SAMPLES["JSON Lines"] + '{"abstract": oops}\n', "line 3: not valid JSON"),
        (SAMPLES["JSON"][:-30], "not valid JSON"),
        (SAMPLES["BibTeX"] + "@article{x,\n abstract = {open\n", "line 12: the entry is not valid BibTeX"),
        ("@article{a, title = {A}\n year = 2020, abstract = {p = 1}}", "line 1: .* no comma after title"),
        (SAMPLES["PubMed XML"][:-20], "the XML is not well formed.*line 2"),
        ('<!DOCTYPE feed [<!ENTITY a "b">]><feed><entry>&a;</entry></feed>', "declares entities"),
        ("TY  - JOUR\nTI  - Bare\nER  -\n", "no abstracts in its 1 records"),
        (table().encode() + "10.1/3,Noël,naïve,2020\n".encode("cp1252"), "line 4: it is not valid UTF-8"),
        (
            json.dumps([{"abstract": "word " * 5001}]),
            "record 1: the text has 5,001 tokens; the limit is 5,000",
        ),
        ('[{"abstract": "a \\ud800 b"}]', "record 1: it holds half a surrogate pair"),
        ('[{"abstract": "a \\u0000 b"}]', "record 1: it holds a NUL character"),
        (b"%PDF-1.7", "it is a PDF"),
        (b"PK\x03\x04cut", "the zip archive is damaged"),
        (b"", "it is empty"),
    ],
    ids=range(16),
)
def test_bad_input_names_the_file_the_place_and_the_cause(content, message):
    with pytest.raises(InputError, match=rf"^export\.txt.*({message})"):
        papers(content)


@pytest.mark.parametrize(
    "start",
    ['[{"abstract": "', "title,abstract\nOne,", "@article{a,\n abstract = {", "<feed><entry><summary>"],
)
def test_one_limit_bounds_a_record_of_any_format(monkeypatch, start):
    monkeypatch.setattr("extraction.formats.files._RECORD_BYTES", 2**16)
    with pytest.raises(InputError, match="one record is over"):
        papers(start + "word " * 2**15)


def test_broken_records_can_be_left_out():
    reading = reading_of(table() + "10.1/3,Shifted,one, two,2020\n10.1/4,Empty,,2020\n", skip_broken=True)
    assert len(reading.documents()) == 2
    assert [(each.place, each.broken) for each in reading.report.left_out] == [
        ("line 4", True),
        ("line 5", False),
    ]


def test_a_folder_and_its_zip_give_the_same_documents_and_splits(tmp_path):
    files = {"train.csv": table(), "devel/a.txt": "We test.", "README.md": "Hello.", ".DS_Store": "\0"}
    with zipfile.ZipFile(tmp_path / "corpus.zip", "w") as archive:
        for name, content in files.items():
            (tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "corpus" / name).write_text(content)
            archive.writestr(name, content)
    for given_path in ("corpus", "corpus.zip"):
        reading = read([tmp_path / given_path])
        found = [(record.document.doc_id, record.split) for record in reading]
        assert found == [("10.1/2021", "train"), ("10.1/2022", "train"), ("a", "dev")]
        assert [each.file for each in reading.report.left_out] == [f"{given_path}/README.md"]


def test_an_archive_past_the_limit_is_refused_before_unpacking(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("a.txt", "x")
        archive.getinfo("a.txt").file_size = 2**31
    with pytest.raises(InputError, match=r"big\.zip: it unpacks to 2\.0 GB, and the limit is 1 GB"):
        read([tmp_path / "big.zip"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1), st.integers(1, 40))
def test_any_text_survives_utf_8_and_any_cutting_of_the_stream(text, chunk):
    texts = [f"We {text} end", "Two."]
    content = json.dumps(
        [{"abstract": each, "sentences": [each], "events": []} for each in texts], ensure_ascii=False
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_values, "_CHUNK", chunk)
        assert [found for _, found, _ in papers(content)] == texts


def test_reading_raw_text_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.txt").write_text("We test. It works.")
    script = (
        "import sys; from extraction.formats.reading import read;"
        "print(read(sys.argv[1:]).documents()[0].sentences, {'torch', 'spacy', 'numpy'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert printed == "('We test.', 'It works.') set()\n"
