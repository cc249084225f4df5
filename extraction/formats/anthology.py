"""ACL Anthology XML: a collection of volumes of papers."""

from xml.etree.ElementTree import Element

from extraction.formats.files import File
from extraction.formats.records import Abstract, Entries, LeftOut, Options, Source, year_in
from extraction.formats.xml_elements import elements, root_name, text_at

NAME = "ACL Anthology XML"


def matches(head: str) -> bool:
    return root_name(head) == "collection" and "<volume" in head


def read(file: File, source: Source, options: Options) -> Entries:
    for paper, ancestors in elements(file, "paper"):
        collection, volume = ancestors[0].get("id", ""), ancestors[-1]
        volume_id = f"{collection}-{volume.get('id', '')}"
        source.volumes[volume_id] = source.volumes.get(volume_id, 0) + 1
        doc_id = _paper_id(paper, volume_id)
        if options.volumes and not any(names_volume(name, volume_id) for name in options.volumes):
            yield LeftOut(f"paper {doc_id}", "its volume was not chosen")
            continue
        yield Abstract(
            f"paper {doc_id}",
            text_at(paper, "abstract"),
            doc_id,
            text_at(paper, "title"),
            text_at(volume, "meta/venue").upper() or text_at(volume, "meta/booktitle"),
            year_in(text_at(volume, "meta/year")),
        )


def names_volume(name: str, volume_id: str) -> bool:
    """`main` names that volume in every collection, `2020.acl-main` in one."""
    return name.lower() in (volume_id.lower(), volume_id.lower().rpartition("-")[2])


def _paper_id(paper: Element, volume_id: str) -> str:
    url = text_at(paper, "url")
    return url if url and "/" not in url else f"{volume_id}.{paper.get('id', '')}"
