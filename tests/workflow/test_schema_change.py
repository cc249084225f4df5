import msgspec
import pytest

from extraction.events import SCIEVENTS
from sciannot.schemas.editing import SchemaRows, rows_of, schema_from
from tests.jobs.worker import run_queued
from tests.workflow.samples import (
    EVENTS,
    accepted,
    bare,
    cases,
    damaged,
    event,
    gold,
    history,
    inspect,
    labelled,
    queue,
)


@pytest.fixture
def rows():
    return msgspec.to_builtins(rows_of(SCIEVENTS))


def row(rows, name):
    return next(row for row in rows if row["was"] == name)


def without_dataset(rows):
    roles = row(rows["event_types"], "CMP")["roles"]
    roles.remove(row(roles, "Dataset"))
    return rows


def preview(team, **proposal):
    job = team.director.post("schema/previews/", **proposal)
    run_queued()
    return team.director.get(f"jobs/{job['id']}/")


def apply(team, **proposal):
    team.director.post("schema/versions/", preview=preview(team, **proposal)["id"])
    run_queued()


def test_renames_and_merges_carry_every_annotation_along(team, rows):
    (done,) = team.add([labelled("done")])
    submitted, _ = queue(team, 2)
    team.annotator.submit(team.annotator.take(), EVENTS)
    draft = team.annotator.take()
    team.annotator.save(draft, EVENTS)
    row(rows["event_types"], "PUR")["code"] = "AIM"
    row(row(rows["event_types"], "PRP")["roles"], "Content")["name"] = "Offer"
    row(rows["nugget_types"], "APP")["code"] = "MOD"

    job = preview(team, rows=rows, note="Round 1")
    report = job["report"]
    assert (report["renamed"], report["invalid"], report["drafts"]) == (1, 0, 2)
    assert report["changes"][:3] == [
        "The event type PUR is renamed to AIM.",
        "The nugget type APP is merged into MOD.",
        "The PRP role Content is renamed to Offer.",
    ]
    assert accepted(team, done) == EVENTS

    team.director.post("schema/versions/", preview=job["id"])
    renamed = [
        event("PRP", [1], ("Proposer", "OG", [0]), ("Offer", "MOD", [2]), ("Target", "E-AIM", [4])),
        event("AIM", [4], ("Aim", "WEA", [5, 6])),
        event("CMP", [9], ("Arg1", "MOD", [2]), ("Arg2", "MOD", [10]), ("Dataset", "DST", [12, 13, 14])),
    ]
    assert accepted(team, done) == bare(team.annotator.read(draft)["events"]) == renamed
    run_queued()
    assert [revision["kind"] for revision in history(team, done)["revisions"]] == ["import", "schema_change"]
    assert (inspect(team, renamed)["conflicts"], accepted(team, submitted)) == (0, renamed)
    # A tab that was opened before the change still speaks the old names.
    team.annotator.save(draft, EVENTS[:2], schema_version=1)
    assert bare(team.annotator.read(draft)["events"]) == renamed[:2]
    assert "{Offer}" in team.director.get("schema/")["sciannot"]["templates"]["PRP"]
    assert team.director.get("schema/", version=1) == msgspec.json.decode(
        msgspec.json.encode(SCIEVENTS.to_ontology())
    )
    assert [(v["number"], v["note"]) for v in team.director.get("schema/versions/")] == [
        (2, "Round 1"),
        (1, ""),
    ]


def test_what_becomes_invalid_is_queued_for_repair_and_nothing_is_dropped(team, rows):
    queue(team, 1)
    (done,) = team.add([labelled("done")])
    (golden,) = gold(team, 1)
    report = preview(team, rows=without_dataset(rows))["report"]
    assert (report["invalid"], report["changes"]) == (2, ["The CMP role Dataset is removed."])
    assert "Event 3 (CMP on “outperforms”): CMP has no role Dataset" in report["documents"][0]["problems"][0]
    apply(team, rows=rows)

    for person, task, document in ((team.annotator, "annotate", done), (team.director, "adjudicate", golden)):
        work = person.take(task)
        assert (work["document"]["doc_id"], work["parked"][0]["argument"]["text"]) == (
            document.doc_id,
            "two news corpora",
        )
        assert "no longer allows" in work["notice"]
        person.refused("POST", f"/api/assignments/{work['id']}/submit/", version=0)
        person.submit(work, work["events"])
    assert (history(team, golden)["gold"], history(team, golden)["state"], cases(team)) == (
        True,
        "accepted",
        [],
    )
    assert bare(history(team, done)["revisions"][0]["events"]) == EVENTS


def test_a_submission_from_before_the_change_is_not_accepted_invalid(team, rows):
    (document,) = queue(team, 1)
    team.annotator.submit(team.annotator.take(), EVENTS)
    apply(team, rows=without_dataset(rows))
    team.director.post("documents/accept-waiting/", everything=True)
    assert history(team, document)["state"] == "queued"


def test_an_event_of_a_removed_type_stays_in_the_draft_until_it_is_mended(team, rows):
    queue(team, 1)
    work = team.annotator.take()
    team.annotator.save(work, EVENTS)
    rows["event_types"].remove(row(rows["event_types"], "CMP"))
    apply(team, rows=rows)
    work = team.annotator.read(work)
    assert (work["events"][2]["event_type"], len(work["parked"])) == ("CMP", 3)
    team.annotator.save(work, work["events"], parked=work["parked"])
    assert "no event type CMP" in team.annotator.refused(
        "POST", f"/api/assignments/{work['id']}/submit/", version=2
    )


def test_an_uploaded_ontology_may_name_its_renames(team):
    (done,) = team.add([labelled("done")])
    ontology = SCIEVENTS.to_ontology()
    ontology["event_types"]["NEW"] = ontology["event_types"].pop("PRP")
    assert preview(team, ontology=ontology)["report"]["invalid"] == 1
    apply(team, ontology=ontology, renames={"event_types": {"PRP": "NEW"}})
    assert accepted(team, done)[0]["event_type"] == "NEW"


def test_a_preview_of_an_older_version_cannot_be_applied(team, rows):
    old = preview(team, rows=rows)
    apply(team, rows=rows)
    assert "at version 2" in team.director.refused("POST", "schema/versions/", 409, preview=old["id"])


def test_a_schema_that_contradicts_itself_is_refused(team, rows):
    def refusal(**proposal):
        return team.director.refused("POST", "schema/previews/", **proposal)

    assert "not an ontology" in refusal(ontology={"types": []})
    assert "does not have it" in refusal(
        ontology=SCIEVENTS.to_ontology(), renames={"event_types": {"X": "PRP"}}
    )
    rows["nugget_types"].remove(row(rows["nugget_types"], "OG"))
    assert refusal(rows=rows) == "Role Proposer of PRP takes only types that you removed."


def test_parked_arguments_go_along_when_a_repair_changes_hands(team, rows):
    team.add([labelled("done")])
    apply(team, rows=without_dataset(rows))
    work = team.annotator.take()
    team.annotator.save(work, work["events"], parked=work["parked"])
    team.director.post("documents/reassign/", holder=team.annotator.user.pk, to=team.second.user.pk)
    assert team.second.take()["parked"] == work["parked"] != []


def test_a_merge_that_makes_two_events_one_is_queued_for_repair(team, rows):
    team.configure(inspection_rate=0)
    (document,) = queue(team, 1)
    team.annotator.submit(
        team.annotator.take(), [event(code, [1], ("Content", "APP", [2])) for code in ("PRP", "WKS")]
    )
    row(rows["event_types"], "WKS")["code"] = "PRP"
    apply(team, rows=rows)
    assert history(team, document)["state"] == "queued"


def test_a_document_that_comes_back_to_accepted_meets_the_present_schema(team, rows):
    (golden,), (piloted,) = gold(team, 1), team.add([labelled("piloted")])
    team.director.post(
        "rounds/", people=[team.annotator.user.pk, team.second.user.pk], documents=[piloted.pk]
    )
    assert preview(team, rows=without_dataset(rows))["report"]["invalid"] == 2
    apply(team, rows=rows)
    team.director.post("rounds/1/close/")
    for action in ("set-aside", "bring-back"):
        team.director.post(f"documents/{action}/", documents=[golden.pk])
    assert [history(team, document)["state"] for document in (golden, piloted)] == ["adjudicating", "queued"]


def test_a_schema_change_costs_an_annotator_no_conflicts(team, rows):
    queue(team, 1)
    team.annotator.submit(team.annotator.take(), damaged(2))
    work = team.inspector.take("inspect")
    found = team.inspector.post(f"/api/assignments/{work['id']}/check/", events=EVENTS)["conflicts"]
    team.inspector.save(
        work, EVENTS, minor=[found[0]["key"]], comments=[{"text": "So", "event": "e1", "role": "Content"}]
    )
    proposal = row(rows["event_types"], "PRP")
    proposal["code"], row(proposal["roles"], "Content")["name"] = "NEW", "Offer"
    listed = preview(team, rows=without_dataset(rows))["report"]["documents"]
    assert {(entry["doc_id"], entry["draft"], entry["invalid"]) for entry in listed} == {
        ("doc-0", True, True)
    }
    apply(team, rows=rows)
    work = team.inspector.read(work)
    assert (work["comments"][0]["role"], len(work["parked"])) == ("Offer", 1)
    team.inspector.save(work, work["events"], minor=work["minor"])
    assert team.inspector.submit(work)["conflicts"] == 1


def test_swapped_roles_swap_in_the_template(rows):
    comparison = row(rows["event_types"], "CMP") | {"template": "{Arg1} beats {Arg2}"}
    row(comparison["roles"], "Arg1")["name"], row(comparison["roles"], "Arg2")["name"] = "Arg2", "Arg1"
    row(rows["event_types"], "CMP").update(comparison)
    schema, _ = schema_from(msgspec.convert(rows, SchemaRows), SCIEVENTS)
    assert schema.details.templates["CMP"] == "{Arg2} beats {Arg1}"


def test_a_preview_does_not_quote_the_answer_of_a_document_that_is_being_labelled_blind(team, rows):
    _, again = team.add([labelled("done"), labelled("again")])
    team.director.post("rounds/", people=[team.annotator.user.pk, team.second.user.pk], documents=[again.pk])
    listed = preview(team, rows=without_dataset(rows))["report"]["documents"]
    assert [(row["doc_id"], len(row["problems"])) for row in listed] == [("done", 1), ("again", 0)]


def test_a_plain_rename_is_described_as_nothing_more(team, rows):
    row(rows["event_types"], "PUR")["code"] = "AIM"
    assert preview(team, rows=rows)["report"]["changes"] == ["The event type PUR is renamed to AIM."]
    row(rows["event_types"], "PUR")["name"] = "Aim"
    assert "Names, environments" in preview(team, rows=rows)["report"]["changes"][1]
