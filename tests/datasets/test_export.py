import hashlib
import io
import json
import zipfile

import pytest
from msgspec.structs import replace

from extraction.events import Document, Event, explicit_links
from extraction.formats.records import PREDICTED_KEY
from extraction.formats.scievents import event_records
from sciannot.datasets.exporting import Export
from sciannot.datasets.importing import store_documents
from sciannot.demo.corpus import demo_documents
from sciannot.workflow.documents import reopen
from tests.datasets.helpers import (
    PARSER,
    PLAIN,
    TAGGER,
    as_json,
    download,
    export,
    finished,
    unzipped,
    upload,
)
from tests.team import Team

SPLITS = ("train.json", "dev.json", "test.json")


def release(team, name="v1", licence="CC-BY-4.0", **fields):
    job = finished(team, team.director.post("releases/", name=name, licence=licence, **fields))
    assert job["state"] == "done", job["error"]
    return job["report"], download(team, f"releases/{job['report']['id']}/file/")


def test_an_export_imports_into_an_empty_project_and_comes_out_the_same(team):
    odd = Document.from_text("odd", "\ufeff𝑥\u00a0 grows\r\n\tfast", ["x"], events=(Event("PRP", (2, 0)),))
    store_documents(team.project, [*demo_documents(), odd])
    report, files = export(team)
    assert (report["left_out"], report["lost"]) == ({"In the queue": 15}, {})
    other = Team("other")
    upload(other, files)
    assert export(other)[1] == files
    assert odd.text in [record["abstract"] for name in SPLITS for record in json.loads(files[name])]
    assert "15 in the queue" in team.director.browser().get("/projects/acl/export/").text


def test_an_empty_project_exports_empty_splits(team):
    _, files = export(team)
    assert [json.loads(files[name]) for name in SPLITS] == [[], [], []]
    assert len(json.loads(files["ontology.json"])["event_types"]) == 10


def test_edits_made_while_an_export_runs_are_not_in_it(team, tmp_path):
    store_documents(team.project, [PARSER], split="test")
    running = Export(team.project, lambda *_: None)
    reopen(team.project, None, [team.project.documents.get().pk], "Again.")
    store_documents(team.project, [TAGGER], split="test")
    running.write("scievents", lambda name: (tmp_path / name).open("wb"))
    assert json.loads((tmp_path / "test.json").read_bytes()) == json.loads(as_json(PARSER))


def test_a_release_keeps_its_name_bytes_and_checksums(team):
    assert "nothing to release" in team.director.refused("POST", "releases/", name="v1", licence="MIT")
    store_documents(team.project, [PARSER])
    report, archive = release(team)
    store_documents(team.project, [TAGGER])
    assert "exists already" in team.director.refused("POST", "releases/", name="v1", licence="MIT")
    assert "cannot name" in team.director.refused("POST", "releases/", name="../v2", licence="MIT")
    [listed] = team.director.get("releases/")
    assert download(team, listed["url"]) == archive
    assert (listed["sha256"], listed["size"]) == (hashlib.sha256(archive).hexdigest(), len(archive))
    files = unzipped(archive)
    sums = dict(line.split()[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert (set(files), report["documents"]) == ({*SPLITS, "ontology.json", "README.md"}, 1)


def test_the_card_tells_where_events_came_from_and_no_file_names_an_annotator(team):
    team.configure(inspection_rate=0)
    store_documents(team.project, [replace(TAGGER, extra={"labelled_by": "Zenobia"})], split="train")
    store_documents(team.project, [PARSER], arrival="suggestions", split="train")
    person = team.person("Quetzalli", "annotator")
    assignment = person.take()
    first, second = assignment["suggestions"]
    typed = {"event_type": "WKS", "trigger": {"offsets": [5]}, "arguments": [first["arguments"][1]]}
    person.submit(assignment, [first | {"arguments": first["arguments"][1:]}, second, typed])
    files = unzipped(release(team, description="For the *second* paper.")[1])
    card = files["README.md"].decode()
    for line in (
        'license: "cc-by-4.0"',
        "For the *second* paper.",
        "| all | 2 | 2 | 27 | 5 |",
        "| Entered by a person | 1 | 0.200 |",
        "| Suggested by a model, accepted unchanged | 1 | 0.200 |",
        "| Suggested by a model, then edited | 1 | 0.200 |",
        "| Imported with their document | 2 | 0.400 |",
        "Not measured: no document was annotated by two people",
    ):
        assert line in card
    assert not any(name in content for name in (b"Quetzalli", b"Zenobia") for content in files.values())


@pytest.mark.parametrize(
    ("extra", "arrival", "same", "changed"),
    [
        (
            {PREDICTED_KEY: "m"},
            "drafts",
            "Suggested by a model, accepted unchanged",
            "Suggested by a model, then edited",
        ),
        ({}, "accepted", "Imported with their document", "Imported, then edited"),
    ],
)
def test_the_card_credits_people_only_with_what_they_entered(team, extra, arrival, same, changed):
    team.configure(inspection_rate=0)
    store_documents(team.project, [replace(PARSER, extra=extra)], arrival=arrival, split="train")
    if arrival == "accepted":
        reopen(team.project, None, [team.project.documents.get().pk], "Again.")
    assignment = team.annotator.take()
    first, second = assignment["events"]
    typed = {"event_type": "WKS", "trigger": {"offsets": [5]}, "arguments": [first["arguments"][1]]}
    team.annotator.submit(assignment, [first | {"arguments": first["arguments"][1:]}, second, typed])
    card = unzipped(release(team)[1])["README.md"].decode()
    for origin in (same, changed, "Entered by a person"):
        assert f"| {origin} | 1 | 0.333 |" in card
    assert PREDICTED_KEY not in json.loads(export(team)[1]["train.json"])[0]


def test_a_director_who_is_labelling_gold_gets_no_file_or_figure_of_it(team):
    store_documents(team.project, [PARSER], arrival="gold")
    team.configure(qualification_required=True, qualification_size=1)
    job = finished(team, team.director.post("exports/"))
    paths = [f"jobs/{job['id']}/file/", f"releases/{release(team)[0]['id']}/file/"]
    both = team.person("both", "director", "annotator")
    assignment = both.take()
    for method, path in [("POST", "exports/"), *(("GET", path) for path in paths)]:
        assert "a document that you are labelling" in both.refused(method, path)
    assert [each.get("statistics/")["events"] for each in (both, team.director)] == [0, 2]
    both.submit(assignment, event_records(PARSER.events, PARSER.tokens))
    assert [both.request("GET", path).getvalue() for path in paths] == [
        download(team, path) for path in paths
    ]


def test_the_card_gives_the_agreement_of_double_annotation(team):
    team.configure(double_share=100)
    store_documents(team.project, [TAGGER, replace(PARSER, events=())])
    events = event_records(explicit_links(PARSER.events), PARSER.tokens)
    team.annotator.submit(team.annotator.take(), events)
    team.second.submit(team.second.take(), events[1:])
    assert "| TC (F1, %) | 66.670 |" in unzipped(release(team)[1])["README.md"].decode()


def test_a_release_loads_with_hugging_face_datasets(team, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    # Keys that only one split has, and an empty split, are what `datasets` stumbles on.
    store_documents(team.project, [replace(TAGGER, year=None, extra={})], split="train")
    store_documents(
        team.project,
        [replace(PARSER, events=explicit_links(PARSER.events), extra={"provenance": "fictional"})],
        split="dev",
    )
    zipfile.ZipFile(io.BytesIO(release(team, licence="Ours: #1")[1])).extractall(tmp_path / "v1")
    loaded = datasets.load_dataset(str(tmp_path / "v1"), cache_dir=str(tmp_path / "cache"))
    assert {split: list(rows["doc_id"]) for split, rows in loaded.items()} == {
        "train": ["tagger"],
        "validation": ["parser"],
    }
    link = loaded["validation"][0]["events"][0]["arguments"][2]
    assert (link["offsets"], link["nugget_type"], link["event_id"]) == ([6], "E-PUR", "e2")


@pytest.mark.parametrize("format_", ["brat", "textee"])
def test_other_formats_import_again_as_a_zip_with_their_splits(team, format_):
    store_documents(team.project, [PARSER], split="dev")
    store_documents(team.project, [TAGGER, PLAIN], split="test")
    job = finished(team, team.director.post("exports/", format=format_))
    other = Team("other")
    upload(other, {"export.zip": download(team, f"jobs/{job['id']}/file/")})
    assert dict(other.project.documents.values_list("doc_id", "split")) == {"parser": "dev", "tagger": "test"}
    lost = job["report"]["lost"].get("inconsecutive or reversed arguments", 0)
    assert (lost, other.director.get("statistics/")["arguments"]) == (
        (2, 6) if format_ == "textee" else (0, 8)
    )
