import pytest

from extraction.errors import InputError
from extraction.formats.files import File
from extraction.formats.reading import Options, read
from tests.formats.samples import PAPERS, SAMPLES
from tests.formats.test_abstracts import papers, reading_of

TEXTS = {
    "cp1252": "We test Müller’s parser.",
    "mac_roman": "We test the model’s parser.",
    "cp1250": "We follow Dvořák and Łukasz.",
    "cp1251": "We use the Москва corpus.",
    "cp1254": "Ağaç and Işık propose it.",
    "gb18030": "我们提出了一种新的方法。",
}


def xml(text, declared):
    return (
        f'\n<?xml version="1.0" encoding="{declared}"?><feed><entry><summary>{text}</summary></entry></feed>'
    )


@pytest.mark.parametrize("encoding", TEXTS)
def test_a_code_page_is_never_guessed_and_can_be_named(encoding):
    content = f"Title,Abstract\nA,{TEXTS[encoding]}\n".encode(encoding)
    with pytest.raises(InputError, match=r"export\.txt, line 2: it is not valid UTF-8.*name its encoding"):
        papers(content)
    assert papers(content, encoding=encoding) == [("A", TEXTS[encoding], None)]


@pytest.mark.parametrize("format_", SAMPLES)
def test_every_format_is_read_in_a_named_encoding(format_):
    reading = reading_of(SAMPLES[format_].encode("cp1252"), encoding="cp1252")
    assert [(d.title, d.text, d.year) for d in reading.documents()] == PAPERS


@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("named", [None, "utf-8", "cp1252"])
def test_a_file_that_shows_its_encoding_is_read_in_it(saved, named):
    assert papers(SAMPLES["CSV"].encode(saved), encoding=named) == PAPERS


def test_among_several_files_an_encoding_needs_the_names_of_its_own():
    saved = {"a, 1.csv": "cp1252", "b.csv": "utf-8", "old/c.txt": "cp1250"}
    content = {".csv": "Title,Abstract\nA,Müller’s.\n", ".txt": "Dvořák."}

    def reading(encoding):
        files = [File.of_bytes(name, content[name[-4:]].encode(each)) for name, each in saved.items()]
        return read(files, Options(encoding=encoding))

    named = reading("home/a, 1.csv=cp1252, old/*=cp1250")
    assert [document.text for document in named.documents()] == ["Müller’s.", "Müller’s.", "Dvořák."]
    assert [source.encoding for source in named.report.sources] == ["CP1252", "", "CP1250"]
    for encoding, message in [
        ("cp1252", "there are several files; name the encoding as FILE=cp1252"),
        ("z.csv=cp1252", r"named for z\.csv, and there is no such file"),
        ("b.csv=western", "western is not an encoding"),
    ]:
        with pytest.raises(InputError, match=message):
            reading(encoding)


def test_the_refusal_names_the_brat_file_that_is_at_fault():
    files = [
        File.of_bytes("a.txt", "Noël".encode()),
        File.of_bytes("a.ann", "T1\tX 0 4\tNoël".encode("cp1252")),
    ]
    with pytest.raises(InputError, match=r"a\.ann, line 1: it is not valid UTF-8"):
        read(files).documents()


def test_xml_is_read_as_it_declares_unless_a_mark_or_the_user_says_otherwise():
    text = TEXTS["cp1250"]
    for content, named in [
        (xml(text, "ISO-8859-2").encode("iso8859_2"), None),
        (xml(text, "UTF-8").encode("utf-16"), None),
        (xml(text, "UTF-8").encode("cp1250"), "cp1250"),
    ]:
        assert papers(content, encoding=named) == [("", text, None)]
    for declared, saved in [("UTF-8", "cp1250"), ("GB18030", "gb18030"), ("unheard-of", "cp1250")]:
        with pytest.raises(InputError, match="name its encoding"):
            papers(xml(text, declared).encode(saved))


def test_an_encoding_is_not_given_to_two_files_of_one_name():
    files = [File.of_bytes("export.txt", "We test Noël.".encode(saved)) for saved in ("cp1252", "utf-8")]
    with pytest.raises(InputError, match="may mean 2 files"):
        read(files, Options(encoding="old/export.txt=cp1252")).documents()
