"""Which format a file is in. Its content decides, since `.txt` and `.ris` often lie."""

from typing import Protocol

from extraction.errors import InputError
from extraction.formats import anthology, arxiv, bibtex, delimited, endnote, json_records, pubmed, text, xlsx
from extraction.formats.files import File
from extraction.formats.medline import MEDLINE
from extraction.formats.records import Entries, Options, Source
from extraction.formats.ris import ENDNOTE_TAGGED, REFWORKS, RIS, WEB_OF_SCIENCE
from extraction.formats.xml_elements import root_name


class Format(Protocol):
    @property
    def NAME(self) -> str: ...

    def read(self, file: File, source: Source, options: Options) -> Entries: ...


class UnknownFormat(InputError):
    """A file that is none of ours. Inside a folder or archive it is passed over."""


class NoRecords(UnknownFormat):
    """A file without records. It is passed over even if it was named, as `corpus/*` names every file."""


_SIGNATURES = {
    b"%PDF": "it is a PDF; export the abstracts from a reference manager, or paste their text",
    b"\x1f\x8b": "it is compressed with gzip; unpack it first",
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file; save it as .xlsx or CSV",
    b"{\\rtf": "it is RTF; save it as plain text",
    b"PAR1": "it is Parquet; save it as JSON Lines",
    b"\x89PNG": "it is an image",
    b"\xff\xd8\xff": "it is an image",
}


def detect(file: File, options: Options) -> Format:
    if text.is_companion(file):
        raise NoRecords("it belongs to no document")
    start = file.start(8)
    if start.startswith(b"PK\x03\x04"):
        if xlsx.is_workbook(file):
            return xlsx
        raise UnknownFormat("it is an archive inside an archive, or an Office file other than .xlsx")
    for signature, reason in _SIGNATURES.items():
        if start.startswith(signature):
            raise UnknownFormat(reason)
    head = file.head
    if "\0" in head:
        line = head.count("\n", 0, head.index("\0")) + 1
        raise UnknownFormat(f"it is not a text file: line {line} holds a NUL character")
    if not head.strip() and file.size < 1000:
        raise NoRecords("it is empty")
    for each in (
        json_records,
        anthology,
        pubmed,
        arxiv,
        endnote,
        MEDLINE,
        RIS,
        WEB_OF_SCIENCE,
        ENDNOTE_TAGGED,
        REFWORKS,
        bibtex,
    ):
        if each.matches(head):
            return each
    if (root := root_name(head)) and (head.lstrip().startswith(("<?", "<!")) or file.suffix != ".txt"):
        raise UnknownFormat(f"it is XML or HTML of an unknown kind, starting with <{root}>")
    if delimited.is_table(head, options) or file.suffix in (".csv", ".tsv"):
        return delimited
    if file.suffix in (".json", ".jsonl"):
        return json_records
    if file.suffix in (".bib", ".ris", ".nbib", ".xml", ".xlsx", ".zip"):
        raise InputError(f"it holds no {file.suffix} records, nor those of another format that can be read")
    if not file.named and file.suffix != ".txt":
        raise UnknownFormat("it belongs to no document")
    text.check_prose(head)
    return text
