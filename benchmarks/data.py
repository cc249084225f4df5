"""Import and export beside Label Studio; statistics and search at 25,000 documents."""

import json
from io import BytesIO
from pathlib import Path
from statistics import median

from benchmarks.data_corpus import annotated
from benchmarks.data_server import import_and_export, query_times, server, timed
from benchmarks.figures import Figures
from benchmarks.peers import PeerUnavailable, label_studio, label_studio_task
from extraction.events import SCIEVENTS, Document
from extraction.formats.scievents import write_array

ROUNDS = 3


def run(shared: Path, figures: Figures) -> None:
    documents = annotated(shared)
    tokens = sum(len(document.tokens) for document in documents) / len(documents)
    figures.section(
        f"{len(documents):,} annotated documents of {tokens:.0f} tokens over HTTP, median of {ROUNDS}"
    )
    ours = _sciannot(documents)
    for name, seconds in ours.items():
        figures.note(f"SciAnnot {name}", seconds, "s")
    try:
        theirs = _label_studio(documents)
    except PeerUnavailable as error:
        figures.unmeasured("import and export beside Label Studio", str(error))
    else:
        for name, target in (("import", 2), ("export", 5)):
            figures.note(f"Label Studio {name}", theirs[name], "s")
            figures.at_least(f"{name}, times faster", theirs[name] / ours[name], target)
    with server() as sciannot:
        import_and_export(sciannot, documents, 25_000, figures)
        times = query_times(sciannot)
    for name, [seconds] in times.items():
        if name.startswith(("statistics", "search", "consistency")):
            figures.at_most(name, 1000 * seconds, 200, "ms")
        else:
            figures.note(name, 1000 * seconds, "ms")


def _sciannot(documents: list[Document]) -> dict[str, float]:
    """From the first byte sent until the job is seen to be done, or its archive is unpacked."""
    file = BytesIO()
    write_array(documents, file)
    imports, exports = [], []
    with server() as sciannot:
        for slug in (f"round-{number}" for number in range(ROUNDS)):
            sciannot.project(slug)
            imports.append(timed(sciannot.upload, slug, file.getvalue()))
            exports.append(timed(sciannot.download, slug))
        back = {record["doc_id"]: record for split in sciannot.download(slug) for record in json.loads(split)}
    assert back == {record["doc_id"]: record for record in json.loads(file.getvalue())}
    return {"import": median(imports), "export": median(exports)}


def _label_studio(documents: list[Document]) -> dict[str, float]:
    body = json.dumps([label_studio_task(document) for document in documents]).encode()
    imports, exports = [], []
    with label_studio() as peer:
        for number in range(ROUNDS):
            project = f"/api/projects/{peer.project(f'Round {number}', SCIEVENTS)}"
            imports.append(timed(peer.send, "POST", f"{project}/import", body, "application/json"))
            exports.append(timed(peer.send, "GET", f"{project}/export?exportType=JSON"))
        assert peer.call("GET", f"{project}/")["total_annotations_number"] == len(documents)
    return {"import": median(imports), "export": median(exports)}
