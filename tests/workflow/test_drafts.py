import itertools

import pytest

from extraction.events import SCIEVENTS, validate
from extraction.formats.scievents import events_from_records
from tests.workflow.samples import EVENTS, TEXT, bare, damaged, event, queue


@pytest.fixture
def work(team):
    queue(team, 2)
    return team.annotator.take()


def path(work, end="draft"):
    return f"/api/assignments/{work['id']}/{end}/"


def test_asking_twice_claims_one_document(team, work):
    assert team.annotator.take()["id"] == work["id"]
    assert (work["task"], work["state"], work["version"], work["events"]) == ("annotate", "open", 0, [])
    assert work["document"]["tokens"] == TEXT.lower().split()
    assert work["document"]["words"] == TEXT.split()


def test_a_draft_reads_back_with_its_words_and_its_offsets_in_order(team, work):
    team.annotator.save(work, [event("PUR", [4], ("Aim", "WEA", [6, 0, 1]))])
    (argument,) = team.annotator.read(work)["events"][0]["arguments"]
    assert (work["version"], argument["offsets"], argument["text"]) == (1, [6, 0, 1], "noise we propose")


def test_a_stale_save_overwrites_nothing(team, work):
    team.annotator.save(work, EVENTS)
    assert "version 1, not 0" in team.annotator.refused("PUT", path(work), 409, version=0, events=[])
    assert bare(team.annotator.read(work)["events"]) == EVENTS


def test_a_save_sent_again_gets_the_same_answer_until_another_lands(team, work):
    first = {"version": 0, "events": EVENTS, "save_id": "a"}
    assert [team.annotator.call("PUT", path(work), first) for _ in "12"] == [{"version": 1}] * 2
    team.annotator.call("PUT", path(work), {"version": 1, "events": damaged(1), "save_id": "b"})
    team.annotator.refused("PUT", path(work), 409, **first)
    assert bare(team.annotator.read(work)["events"]) == damaged(1)


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ([event("XYZ", [1])], "Event 1 (XYZ on “propose”): the schema has no event type XYZ"),
        (
            [event("PRP", [15])],
            "Event 1 (PRP on [15]): the trigger has offset 15, outside the text's 15 tokens",
        ),
        ([event("PRP", [1], ("Aim", "APP", [2]))], "PRP has no role Aim"),
        ([event("PRP", [1], ("Proposer", "APP", [2]))], "Proposer takes the nugget types OG, not APP"),
        ([event("PRP", [1], ("Target", "E-PUR", [4]))], "there is no such event"),
        (
            [event("FAC", [1], ("Reason", "E-FAC", [4])), event("FAC", [4], ("Reason", "E-FAC", [1]))],
            "itself",
        ),
        ([{"event_type": "PRP"}], "missing required field `trigger` - at `$.events[0]`"),
        ([event("PRP", [1])] * 1001, "length <= 1000"),
        ([event("PRP\0", [1])], "U+0000"),
    ],
)
def test_a_fault_is_refused_by_name_and_nothing_is_stored(team, work, events, message):
    assert message in team.annotator.refused("PUT", path(work), version=0, events=events)
    assert team.annotator.read(work)["version"] == 0


def test_the_api_and_the_library_agree_on_every_type_role_and_filler(team, work):
    fillers = [*SCIEVENTS.nugget_types, "E-PUR", "E-FAC", "E-CMP", "E-PRP", None]
    roles = sorted({role for roles in SCIEVENTS.event_types.values() for role in roles})
    others = [event(code, [4]) for code in ("PUR", "FAC", "CMP", "PRP")]
    for code in SCIEVENTS.event_types:
        tried = list(itertools.product(roles, fillers))
        events = [event(code, [1], (role, filler, [4])) for role, filler in tried]
        found = team.annotator.post(path(work, "check"), events=events + others)["problems"]
        refused = {problem["event"] for problem in found if problem["rule"] in ("role", "nugget_type")}
        expected = {f"e{n}" for n, pair in enumerate(tried, 1) if not SCIEVENTS.allows(code, *pair)}
        listed = validate(events_from_records(events + others, TEXT.split()), SCIEVENTS, 15)
        assert refused == expected == {f"e{p.event + 1}" for p in listed if p.rule in ("role", "nugget_type")}


def test_a_bare_trigger_is_saved_but_not_submitted(team, work):
    team.annotator.save(work, [event("PRP", [1])])
    assert "needs at least one argument" in team.annotator.refused("POST", path(work, "submit"), version=1)
    assert team.annotator.read(work)["state"] == "open"


def test_a_parked_argument_is_kept_and_blocks_submission(team, work):
    parked = [{"event": "a", "argument": {"argument_type": "Aim", "offsets": [5]}}]
    team.annotator.save(work, [EVENTS[2] | {"id": "a"}], parked=parked)
    assert team.annotator.read(work)["parked"][0]["argument"]["text"] == "label"
    assert "“label” has no role" in team.annotator.refused("POST", path(work, "submit"), version=1)


def test_submitting_twice_hands_in_once_and_locks_the_draft(team, work):
    assert team.annotator.submit(work, EVENTS)["state"] == team.annotator.submit(work)["state"] == "submitted"
    assert team.project.documents.get(doc_id="doc-0").revisions.count() == 1
    assert "Withdraw it" in team.annotator.refused("PUT", path(work), 409, version=1, events=[])


def test_a_stale_submission_is_refused(team, work):
    team.annotator.save(work, EVENTS)
    team.annotator.refused("POST", path(work, "submit"), 409, version=0)
    assert team.annotator.read(work)["state"] == "open"


def test_malformed_json_is_a_clear_error(team, work):
    response = team.annotator.api.put(path(work), b'{"version": 0, "ev', "application/json")
    assert (response.status_code, response.json()["detail"]) == (400, "Input data was truncated")


def test_a_browser_needs_its_csrf_token(team, work):
    browser = team.annotator.browser()
    browser.handler.enforce_csrf_checks = True
    body = {"version": 0, "events": EVENTS}
    assert browser.put(path(work), body, "application/json").status_code == 403
    token = browser.get(f"/assignments/{work['id']}/").cookies["csrftoken"].value
    assert browser.put(path(work), body, "application/json", headers={"X-CSRFToken": token}).json() == {
        "version": 1
    }


def test_an_archived_project_takes_no_work_until_it_is_brought_back(team, work):
    team.director.call("PATCH", "settings/", {"archived": True})
    assert "archived" in team.annotator.refused("PUT", path(work), version=0, events=EVENTS)
    assert team.annotator.read(work)["actions"] == []
    team.director.call("PATCH", "settings/", {"archived": False})
    assert team.annotator.submit(work, EVENTS)["state"] == "submitted"
