"""EndNote XML, which Zotero and Mendeley also write."""

from extraction.formats.files import File
from extraction.formats.markup import without_markup
from extraction.formats.records import Abstract, Entries, Options, Source, bare_doi, year_in
from extraction.formats.xml_elements import elements, root_name, text_at

NAME = "EndNote XML"


def matches(head: str) -> bool:
    return root_name(head) == "xml" and "<records" in head


def read(file: File, source: Source, options: Options) -> Entries:
    for number, (record, _) in enumerate(elements(file, "record"), 1):
        yield Abstract(
            f"record {number}",
            without_markup(text_at(record, "abstract"), source),
            bare_doi(text_at(record, "electronic-resource-num")),
            without_markup(text_at(record, "titles/title"), source),
            without_markup(text_at(record, "titles/secondary-title", "periodical/full-title"), source),
            year_in(text_at(record, "dates/year")),
        )
