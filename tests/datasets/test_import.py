import csv
import io
import json
from collections import Counter
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone
from msgspec.structs import replace

from extraction.events import SCIEVENTS, Document, Event, Schema
from extraction.formats.records import PREDICTED_KEY
from sciannot.corpus.models import Revision
from sciannot.datasets import staging, storage
from sciannot.datasets.importing import store_documents
from sciannot.datasets.models import Entry, FullText
from sciannot.jobs.models import Job
from sciannot.jobs.queue import cancel_job
from sciannot.jobs.running import Interrupted
from sciannot.projects.changes import changing
from tests.datasets.helpers import (
    PARSER,
    PLAIN,
    TAGGER,
    as_json,
    download,
    export,
    finished,
    notes,
    start_upload,
    states,
    upload,
)
from tests.formats.samples import FIRST, SAMPLES, SECOND, table
from tests.jobs.worker import run_queued

FOREIGN = Document.from_text("odd", "Cells grow.", [], events=(Event("Growth", (1,)),))


def many(count):
    return [replace(PARSER, doc_id=f"p{n}", text=f"{PARSER.text} {n}") for n in range(count)]


def test_chosen_volumes_join_the_queue_and_a_second_import_adds_only_the_rest(team):
    files = {"acl.xml": SAMPLES["ACL Anthology XML"].encode()}
    assert notes(upload(team, files, volumes="v2021")) == {("left_out", "its volume was not chosen"): 1}
    assert states(team) == {"x.acl-v2021.1": "queued"}
    assert [upload(team, files)["report"]["added"] for _ in range(2)] == [1, 0]
    assert team.project.documents.first().content.text == FIRST
    assert team.project.sources.count() == 2
    assert not team.project.uploads.exists()


def test_a_fault_in_the_last_record_stores_nothing(team):
    records = json.loads(as_json(*many(3)))
    records[2]["events"][1]["trigger"]["offsets"] = [99]
    files = {"a.csv": table().encode(), "b.json": json.dumps(records).encode()}
    job = upload(team, files)
    assert (job["state"], job["error"]) == (
        "failed",
        "b.json, record 3: event 2 (PUR): the trigger has offset 99, outside the text's 16 tokens",
    )
    assert (states(team), team.project.sources.count()) == ({}, 0)
    assert upload(team, files, skip_broken=True)["report"]["added"] == 4


def test_a_preview_stores_nothing_lists_every_remark_and_its_files_can_then_be_imported(team):
    store_documents(team.project, [PLAIN])
    rows = f"p7,Again,{PLAIN.text.upper()},2020\n=cmd,Empty,,2020\np9,Shifted,a, b,2020\n"
    wrong_role = as_json(PARSER).replace(b'"Proposer"', b'"Agent"')
    job = upload(team, {"=list.csv": (table() + rows).encode("utf-16"), "x.json": wrong_role}, preview=True)
    report = job["report"]
    assert states(team) == {"plain": "queued"}
    assert [each["doc_id"] for each in report["first"]] == ["10.1/2021", "10.1/2022", "parser"]
    assert (report["sources"][0]["columns"]["abstract"], report["sources"][0]["encoding"]) == (
        "Abstract",
        "UTF-16",
    )
    listed = list(csv.reader(io.StringIO(download(team, f"jobs/{job['id']}/file/").decode("utf-8-sig"))))
    assert [(row[0], row[1], row[3]) for row in listed[1:]] == [
        ("'=list.csv", "line 5", "Left out"),
        ("'=list.csv", "line 6", "Broken"),
        ("'=list.csv", "line 4", "Duplicate, left out"),
        ("x.json", "record 1", "Kept, but breaks the schema"),
    ]
    assert listed[-1][5].startswith("Event 1 (PRP on “propose”): PRP has no role Agent")
    done = finished(team, team.director.post("imports/", upload=report["upload"], skip_broken=True))
    assert (done["report"]["outcomes"], notes(done)) == (report["outcomes"], notes(job))
    assert report["outcomes"] == {"queued": 2, "accepted": 1}


def test_a_preview_of_a_table_without_known_columns_offers_its_headers(team):
    content = table(header=("DOI", "Titel", "Kurzfassung", "Year")).encode()
    job = upload(team, {"liste.csv": content}, preview=True)
    assert "it has no abstracts" in job["report"]["refusal"]
    assert '<option value="Kurzfassung"' in team.director.browser().get(job["url"]).text
    chosen = team.director.post("imports/", upload=job["report"]["upload"], abstract_column="Kurzfassung")
    assert finished(team, chosen)["report"]["added"] == 2


def test_pasted_text_is_read_by_paragraph_or_by_its_format(team):
    finished(team, team.director.post("imports/", text=f"{FIRST}\n\n{SECOND}"))
    assert [row.content.text for row in team.project.documents.order_by("pk")] == [FIRST, SECOND]
    again = finished(team, team.director.post("imports/", text=SAMPLES["RIS"]))
    assert notes(again) == {("duplicate", "its id and text are already there"): 2}
    assert team.director.refused("POST", "imports/", text=" ") == "Choose a file, or paste some text."


def test_another_paper_under_a_used_id_is_kept_and_a_corrected_one_is_not(team):
    upload(team, {"a.csv": b"id,title,abstract\n1,One,First text.\n2,Two,Second text.\n"})
    files = {"b.csv": b"id,title,abstract\n1,Three,Third text.\n2,Two.,Second text. (c) 2020\n"}
    assert notes(upload(team, files)) == {
        ("duplicate", "its id and title are already there"): 1,
        ("kept", "another paper has its id, so it got a new one"): 1,
    }
    assert upload(team, files)["report"]["added"] == 0
    assert [name[:2] for name in sorted(states(team))] == ["1", "1~", "2"]


def test_splits_come_from_file_names_or_blocks_of_ten_and_twins_share_one(team):
    twins = [replace(document, doc_id=f"twin-{document.doc_id}") for document in many(20)]
    job = upload(team, {"all.json": as_json(*many(20), *twins), "devel.json": as_json(TAGGER, PLAIN)})
    splits = dict(team.project.documents.values_list("doc_id", "split"))
    assert (splits["tagger"], splits["plain"], states(team)["plain"]) == ("dev", "dev", "accepted")
    assert Counter(splits[f"p{n}"] for n in range(20)) == {"train": 16, "dev": 2, "test": 2}
    assert all(splits[f"p{n}"] == splits[f"twin-p{n}"] for n in range(20))
    assert notes(job) == {("kept", "it is annotated, and another document has the same text"): 20}


@pytest.mark.parametrize("waiting", [False, True], ids=["new", "already queued"])
@pytest.mark.parametrize(
    ("arrival", "state", "holder"),
    [
        ("accepted", "accepted", "accepted"),
        ("gold", "accepted", "accepted"),
        ("drafts", "queued", "start"),
        ("suggestions", "queued", "suggestion"),
    ],
)
def test_annotations_arrive_as_the_director_chooses(team, arrival, state, holder, waiting):
    store_documents(team.project, [replace(PARSER, events=())] * waiting)
    report = upload(team, {"x.json": as_json(PARSER)}, arrival=arrival)["report"]
    row = team.project.documents.get()
    assert (report["updated"], row.state, row.gold) == (waiting, state, arrival == "gold")
    held = {name: getattr(row, name) for name in ("accepted", "start", "suggestion")}
    assert {name: each.events_under(team.project.schema) for name, each in held.items() if each} == {
        holder: PARSER.events
    }
    assert (
        export(team)[0]["events"]
        == team.director.get("statistics/", state="any")["events"]
        == 2 * (state == "accepted")
    )


@pytest.mark.parametrize(
    ("arrival", "ending"),
    [("gold", "1 as gold."), ("drafts", "1 as drafts."), ("suggestions", "1 with suggestions.")],
)
def test_the_command_takes_the_same_choice_and_prints_the_split(team, run, tmp_path, arrival, ending):
    (tmp_path / "dev.json").write_bytes(as_json(PARSER))
    assert run("import", "acl", tmp_path / "dev.json", "--as", arrival).splitlines() == [
        "dev.json: SciEvents JSON, 1 read into the dev split",
        f"Imported 1 documents and 2 events: {ending}",
    ]
    row = team.project.documents.get()
    assert [row.gold, bool(row.start), bool(row.suggestion)] == [
        arrival == each for each in ("gold", "drafts", "suggestions")
    ]


@pytest.mark.parametrize(
    ("arrival", "state"),
    [("auto", "queued"), ("gold", "queued"), ("training", None), ("accepted", "accepted")],
)
def test_a_brat_text_without_events_counts_as_labelled_only_if_the_director_says_so(team, arrival, state):
    files = {"a.txt": b"We propose it.", "a.ann": b"T1\tPRP 3 10\tpropose\nE1\tPRP:T1\n"}
    job = upload(team, files | {"b.txt": b"Unread.", "b.ann": b""}, arrival=arrival)
    assert states(team).get("b", states(team).get("training:b")) == state
    assert any("so it joins the queue" in reason for _, reason in notes(job)) == (state == "queued")


@pytest.mark.parametrize("arrival", ["accepted", "drafts"])
def test_the_windows_of_one_document_share_a_split(team, small_batches, arrival):
    event = {"event_type": "PRP", "trigger": {"start": 0, "end": 1}}
    windows = [
        {"doc_id": f"d{d}", "wnd_id": f"d{d}-{w}", "tokens": [f"word{d}{w}"], "event_mentions": [event]}
        for w in range(3)
        for d in range(10)
    ]
    upload(team, {"all.json": json.dumps(windows).encode()}, arrival=arrival)
    splits = {(name[:2], split) for name, split in team.project.documents.values_list("doc_id", "split")}
    assert Counter(split for _, split in splits) == {"train": 8, "dev": 1, "test": 1}


def test_a_preview_says_that_a_broken_record_would_stop_the_import(team, run, tmp_path):
    (tmp_path / "a.csv").write_text("Title,Abstract\nA,We test.\nB,One, two.\n")
    stop = "The import would stop at a.csv, line 3: the row has more cells"
    job = upload(team, {"a.csv": (tmp_path / "a.csv").read_bytes()}, preview=True)
    assert stop in team.director.browser().get(job["url"]).text
    assert stop in run("import", "acl", tmp_path / "a.csv", "--preview", fails=True)
    assert "Would import 1 documents" in run(
        "import", "acl", tmp_path / "a.csv", "--preview", "--skip-broken"
    )


def test_a_file_in_a_code_page_is_imported_once_its_encoding_is_named(team):
    job = upload(team, {"a.csv": table().encode("cp1252")}, preview=True)
    assert job["report"]["refusal"].startswith("a.csv, line 2: it is not valid UTF-8")
    assert 'name="encoding"' in team.director.browser().get(job["url"]).text
    finished(team, team.director.post("imports/", upload=job["report"]["upload"], encoding="cp1252"))
    assert team.project.documents.order_by("pk").first().content.text == FIRST


def test_work_in_hand_is_never_replaced_by_an_import(team):
    store_documents(team.project, [replace(PARSER, events=())])
    team.annotator.take()
    assert upload(team, {"x.json": as_json(PARSER)})["report"]["outcomes"] == {}
    assert states(team) == {"parser": "annotating"}


def test_what_predict_wrote_arrives_as_suggestions(team):
    marked = [replace(document, extra={PREDICTED_KEY: "model"}) for document in (PARSER, PLAIN)]
    assert upload(team, {"x.json": as_json(*marked)})["report"]["outcomes"] == {"suggestions": 1, "queued": 1}
    assert team.project.documents.get(doc_id="parser").content.extra == {}


def test_training_data_is_not_handed_out_counted_or_exported_and_blocks_no_abstract(team):
    store_documents(team.project, [TAGGER], split="test")
    job = upload(team, {"train.json": as_json(PARSER, TAGGER)}, arrival="training")
    assert notes(job) == {("left_out", "its text is in this project's dev or test split"): 1}
    assert team.annotator.take() is None
    assert team.director.get("statistics/", state="any")["documents"] == 1
    assert export(team)[0]["splits"] == {"train": 0, "dev": 0, "test": 1}
    assert upload(team, {"train.json": as_json(PARSER)}, arrival="training")["report"]["added"] == 0
    store_documents(team.project, [replace(PARSER, events=())])
    assert states(team) == {"tagger": "accepted", "training:parser": "training", "parser": "queued"}


def test_a_project_without_annotations_takes_its_schema_from_the_events_if_asked(team):
    files = {"x.json": as_json(FOREIGN)}
    assert upload(team, files, preview=True)["report"]["suggests_schema"]
    assert notes(upload(team, files, take_schema=True)) == {}
    team.project.refresh_from_db()
    assert team.project.schema.schema == Schema({"Growth": {}})
    assert "has annotations already" in upload(team, {"y.json": as_json(PARSER)}, take_schema=True)["error"]


@pytest.mark.parametrize(("fields", "taken"), [({}, True), ({"take_schema": False}, False)])
def test_an_empty_project_takes_an_ontology_among_the_files(team, fields, taken):
    schema = Schema({"Growth": {"Theme": ()}})
    upload(
        team,
        {"x.json": as_json(FOREIGN), "ontology.json": json.dumps(schema.to_ontology()).encode()},
        **fields,
    )
    team.project.refresh_from_db()
    assert team.project.schema.schema == (schema if taken else SCIEVENTS)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(staging, "BATCH", 2)
    monkeypatch.setattr("sciannot.jobs.running.PROGRESS_SECONDS", 0)


def on_turn(monkeypatch, number, action):
    """Do something just before the import's transaction of that number."""
    turns = iter(range(1, 1000))

    def interposed(*arguments, **options):
        if next(turns) == number:
            action()
        return changing(*arguments, **options)

    monkeypatch.setattr(staging, "changing", interposed)


def test_nobody_sees_an_unfinished_import_and_cancelling_removes_it(team, monkeypatch, small_batches):
    def look_and_cancel():
        assert set(states(team).values()) == {"staged"}
        assert team.annotator.take() is None
        assert team.director.get("search/", q="parser")["total"] == 0
        cancel_job(Job.objects.get(), None)

    on_turn(monkeypatch, 3, look_and_cancel)
    job = upload(team, {"a.csv": table().encode(), "b.json": as_json(*many(9))})
    assert job["state"] == "cancelled"
    assert [model.objects.count() for model in (Revision, Entry, FullText)] == [0, 0, 0]
    assert (states(team), team.project.sources.count()) == ({}, 0)


@pytest.mark.parametrize("turn", [2, 7], ids=["while staging", "while publishing"])
def test_an_interrupted_import_ends_whole_and_without_duplicates(team, monkeypatch, small_batches, turn):
    seen = []

    def stop():
        seen.append(set(states(team).values()))
        raise Interrupted

    on_turn(monkeypatch, turn, stop)
    job = upload(team, {"b.json": as_json(*many(9))})
    assert seen == [{"staged"} if turn == 2 else {"staged", "accepted"}]
    assert (job["state"], job["report"]["added"], notes(job)) == ("done", 9, {})
    assert states(team) == {f"p{n}": "accepted" for n in range(9)}
    assert team.director.get("search/", q="parser")["total"] == Revision.objects.count() == 9


def test_an_import_that_is_interrupted_once_its_files_are_gone_still_ends_well(team, monkeypatch):
    def discard_and_stop(upload):
        storage.discard_upload(upload)
        raise Interrupted

    monkeypatch.setattr("sciannot.datasets.tasks.discard_upload", discard_and_stop)
    job = upload(team, {"b.json": as_json(*many(3))})
    assert (job["state"], job["report"]["added"], Job.objects.get().attempt) == ("done", 3, 2)
    assert states(team) == {f"p{n}": "accepted" for n in range(3)}


def test_old_uploads_and_exports_are_cleared_away(team):
    start_upload(team, {"a.csv": table().encode()}, preview=True)
    report, _ = export(team)
    stored = [report["file"], team.project.uploads.get().files[0][1]]
    storage.discard_old_files()
    assert all(map(default_storage.exists, stored))
    long_ago = timezone.now() - timedelta(days=8)
    team.project.uploads.update(created_at=long_ago)
    team.project.jobs.update(finished_at=long_ago)
    storage.discard_old_files()
    assert not any(map(default_storage.exists, stored))


def test_uploads_past_the_limit_and_those_of_other_projects_are_refused(team, monkeypatch):
    from tests.team import Team

    other = Team("other")
    start_upload(other, {"a.csv": table().encode()}, preview=True)
    run_queued()
    team.director.refused("POST", "imports/", 404, upload=other.project.uploads.get().pk)
    monkeypatch.setattr(storage, "MAX_BYTES", 10)
    with pytest.raises(AssertionError, match=r"a\.csv has 0\.0 GB, and the limit is 1 GB"):
        start_upload(team, {"a.csv": table().encode()})
