"""Which column of a table, or key of a JSON record, holds which field."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from extraction.formats.records import Abstract, Options, Source, bare_doi, year_in

# Best first. The two-letter names are those of Web of Science.
_NAMES = {
    "abstract": "abstract abstractnote abstracttext abstracts paperabstract ab summary text "
    "notesabstract sentence",
    "title": "title articletitle documenttitle papertitle itemtitle primarytitle ti",
    "id": "wndid docid id documentid paperid arxivid aclid doi itemdoi di pmid pubmedid medlinepmid "
    "eid ut key",
    "year": "publicationyear year pubyear py date publicationdate published issued",
    "venue": "venue sourcetitle publicationtitle journal journalbook journalname journaltitle booktitle "
    "containertitle so",
}
FIELDS = tuple(_NAMES)
_KNOWN = {name for names in _NAMES.values() for name in names.split()}

# What spreadsheets and data frames write for a missing value. Excel translates its errors.
_PLACEHOLDER = re.compile(r"|-|#?N/?A|n/a|NaN|nan|NULL|null|None|#([^\sa-z]+[!?]|\w/\w|NV|YOK|SAKNAS|##+)")
_ZOTERO_ACCOUNT = re.compile(r"^https?://(www\.)?zotero\.org/.*/")

Columns = dict[str, list[str]]


def choose_columns(headers: Iterable[str], options: Options) -> Columns:
    """For each field, the headers that may hold it, best first. A user's choice applies where it exists."""
    return _columns(tuple(headers), tuple(options.columns.items()))


@lru_cache(maxsize=16)  # the records of a JSON file repeat their keys
def _columns(headers: tuple[str, ...], choices: tuple[tuple[str, str], ...]) -> Columns:
    by_name: dict[str, str] = {}
    for header in headers:
        by_name.setdefault(_plain(header), header)
    columns = {}
    for field, names in _NAMES.items():
        chosen = dict(choices).get(field)
        if chosen == "":
            continue
        wanted = [_plain(chosen)] if chosen and _plain(chosen) in by_name else names.split()
        found = [name for name in wanted if name in by_name]
        # A summary is the abstract beside a paper's text, and is not beside an abstract's.
        if found and found[:2] != ["summary", "text"]:
            columns[field] = [by_name[name] for name in (found if field in ("id", "year") else found[:1])]
    return columns


def known_headers(cells: Iterable[str], options: Options) -> int:
    chosen = {_plain(header) for header in options.columns.values() if header}
    return len({_plain(cell) for cell in cells if len(cell) < 100} & (_KNOWN | chosen))


def same_header(one: str, other: str) -> bool:
    return _plain(one) == _plain(other)


def note_columns(source: Source, headers: Iterable[str], columns: Columns) -> None:
    source.headers = list(dict.fromkeys([*source.headers, *filter(None, headers)]))
    source.columns = {field: found[0] for field, found in columns.items()} | source.columns


def no_abstracts(headers: Iterable[str]) -> str:
    names = [header[:40] for header in headers if header]
    listed = ", ".join(names[:12]) + ", ..." * (len(names) > 12)
    return f"it has no abstracts: none of its columns ({listed}) is named Abstract; export or choose one"


def abstract_from(place: str, row: Mapping[str, object], columns: Columns) -> Abstract:
    def value(field: str) -> str:
        cells = (cell_text(row.get(header)) for header in columns.get(field, ()))
        return next((cell for cell in cells if not _PLACEHOLDER.fullmatch(cell)), "")

    years = (year_in(str(row.get(header))) for header in columns.get("year", ()))
    return Abstract(
        place,
        value("abstract"),
        bare_doi(_ZOTERO_ACCOUNT.sub("", value("id"))),
        value("title"),
        value("venue"),
        next(filter(None, years), None),
    )


def cell_text(cell: object) -> str:
    """A cell as it is shown: a whole number has no `.0`, and a list of sentences is joined."""
    if isinstance(cell, list):
        return " ".join(map(cell_text, cell))
    if cell is None or isinstance(cell, dict) or cell != cell:  # NaN is an empty cell
        return ""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


@lru_cache(maxsize=1024)
def _plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header).casefold()
