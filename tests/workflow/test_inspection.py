from datetime import timedelta

import pytest
from django.utils import timezone

from sciannot.workflow import hooks, sampling
from sciannot.workflow.models import Assignment
from sciannot.workflow.tasks import move_waiting_work
from tests.workflow.samples import EVENTS, accepted, bare, cases, damaged, history, inspect, queue


def hand_in(person, events):
    work = person.take()
    person.submit(work, events)
    return work


@pytest.mark.parametrize(("mistakes", "outcome"), [(0, "accepted"), (2, "accepted"), (3, "returned")])
def test_more_than_two_conflicts_return_the_document(team, mistakes, outcome):
    (document,) = queue(team, 1)
    hand_in(team.annotator, damaged(mistakes))
    inspection = team.inspector.take("inspect")
    assert bare(inspection["events"]) == bare(inspection["baseline"]) == damaged(mistakes)
    answer = team.inspector.submit(inspection, EVENTS)
    assert (answer["conflicts"], answer["outcome"]) == (mistakes, outcome)
    assert team.inspector.submit(inspection) == answer
    assert history(team, document)["state"] == outcome
    assert team.director.get("conflicts/")["count"] == mistakes


def test_accepted_work_is_the_corrected_copy_and_its_author_sees_the_corrections(team):
    (document,) = queue(team, 1)
    work = hand_in(team.annotator, damaged(2))
    inspect(team)
    assert accepted(team, document) == EVENTS
    seen = team.annotator.read(work)
    assert seen["notice"] == "Accepted by inspector with 2 conflicts."
    assert [conflict["message"] for conflict in seen["review"]["conflicts"]] == [
        "PRP “propose”: Content “Tango” is APP, not MOD",
        "PUR “reduce”: Aim is “label noise”, not “noise”",
    ]


def test_returned_work_heads_its_authors_queue_with_the_comments(team):
    queue(team, 3)
    first = hand_in(team.annotator, damaged(3))
    second = team.annotator.take()
    team.annotator.save(second, EVENTS)
    inspection = team.inspector.take("inspect")
    comment = {"text": "Take the whole name", "event": "e2", "role": "Aim", "offsets": [6]}
    team.inspector.save(inspection, EVENTS, comments=[comment])
    team.inspector.submit(inspection)

    assert team.annotator.get("queue/")["annotate"] == {"waiting": 3, "returned": 1, "reason": ""}
    back = team.annotator.take()
    assert (back["id"], back["state"], back["review"]["comments"]) == (first["id"], "returned", [comment])
    assert (bare(back["events"]), bare(back["review"]["events"])) == (damaged(3), EVENTS)
    team.annotator.refused("POST", f"/api/assignments/{first['id']}/submit/", 409, version=first["version"])

    team.annotator.submit(back, damaged(1))
    again = team.inspector.take("inspect")
    assert [change["kind"] for change in again["changes"]] == ["argument_span", "missing_argument"]
    assert team.annotator.take()["id"] == second["id"]


def test_nobody_inspects_their_own_work(team):
    queue(team, 1)
    both = team.person("both", "annotator", "inspector")
    hand_in(both, EVENTS)
    assert both.take("inspect") is None
    assert (
        both.get("queue/")["inspect"]["reason"]
        == "1 document is waiting, but nobody inspects their own work."
    )
    assert team.inspector.take("inspect")["author"] == "both"


def test_pairs_rotate(team):
    queue(team, 6)
    for person in [team.annotator] * 3 + [team.second] * 3:
        hand_in(person, EVENTS)
    authors = []
    while inspection := team.inspector.take("inspect"):
        authors.append(inspection["author"])
        team.inspector.submit(inspection)
    assert authors == ["annotator", "second"] * 3


def test_a_minor_difference_is_corrected_but_not_counted(team):
    (document,) = queue(team, 1)
    hand_in(team.annotator, damaged(3))
    inspection = team.inspector.take("inspect")
    found = team.inspector.post(f"/api/assignments/{inspection['id']}/check/", events=EVENTS)["conflicts"]
    team.inspector.save(inspection, EVENTS, minor=[found[0]["key"]])
    answer = team.inspector.submit(inspection)
    assert (len(found), answer["conflicts"], answer["outcome"]) == (3, 2, "accepted")
    assert accepted(team, document) == EVENTS
    assert [row["minor"] for row in team.director.get("conflicts/")["results"]] == [False, False, True]


def test_overriding_the_outcome_needs_a_reason(team):
    queue(team, 1)
    hand_in(team.annotator, EVENTS)
    inspection = team.inspector.take("inspect")
    url = f"/api/assignments/{inspection['id']}/submit/"
    assert "Give a reason" in team.inspector.refused("POST", url, version=0, outcome="returned")
    assert (
        team.inspector.submit(inspection, outcome="returned", reason="Read it again.")["outcome"]
        == "returned"
    )
    assert team.annotator.take()["notice"] == "Returned by inspector with 0 conflicts. Read it again."


def test_rate_and_threshold_can_differ_per_annotator(team):
    queue(team, 21)
    team.configure(inspection_rate=30)
    team.director.call(
        "PATCH", f"members/{team.second.user.pk}/", {"inspection_rate": 100, "return_threshold": 0}
    )
    hand_in(team.second, damaged(1))
    assert inspect(team)["outcome"] == "returned"
    for _ in range(20):
        hand_in(team.annotator, EVENTS)
    progress = team.director.get("progress/")
    assert (progress["states"]["submitted"], progress["states"]["accepted"], progress["uninspected"]) == (
        6,
        14,
        14,
    )


def test_a_submission_can_be_withdrawn_until_an_inspector_takes_it(team):
    queue(team, 1)
    work = hand_in(team.annotator, EVENTS)
    url = f"/api/assignments/{work['id']}/withdraw/"
    back = team.annotator.post(url)
    assert (back["state"], bare(back["events"])) == ("open", EVENTS)
    assert team.inspector.take("inspect") is None
    team.annotator.submit(back)
    team.inspector.take("inspect")
    assert "too late" in team.annotator.refused("POST", url, 409)
    assert "withdraw" not in team.annotator.read(work)["actions"]


def test_a_second_return_also_goes_to_the_directors_until_the_work_is_accepted(team):
    queue(team, 1)
    for kinds in ([], ["returned_twice"], ["returned_twice"]):
        hand_in(team.annotator, damaged(4))
        inspect(team)
        assert [case["kind"] for case in cases(team)] == kinds
    hand_in(team.annotator, EVENTS)
    inspect(team)
    assert cases(team) == []


def test_someone_working_alone_is_told_how_to_finish(team):
    alone = team.person("alone", "director", "inspector", "annotator")
    team.director.call("DELETE", f"members/{team.inspector.user.pk}/")
    first, second = queue(team, 2)
    hand_in(alone, EVENTS)
    assert "1 submission has nobody to inspect it" in alone.browser().get("/projects/acl/").text
    assert alone.post("documents/accept-waiting/") == {"documents": 1}
    alone.call("PATCH", "settings/", {"inspection_rate": 0})
    hand_in(alone, EVENTS)
    assert accepted(team, first) == accepted(team, second) == EVENTS
    assert alone.get("progress/")["uninspected"] == 2


def test_with_ratings_the_riskiest_work_is_inspected_and_some_of_the_rest(team, monkeypatch):
    monkeypatch.setattr(hooks, "rates_submissions", lambda project: True)
    team.configure(inspection_rate=40)
    queue(team, 60)
    inspected = {True: [], False: []}
    for number in range(60):
        row = Assignment.objects.get(pk=hand_in(team.annotator, EVENTS)["id"])
        risky = number % 5 == 0
        sampling.rated(row, row.submission_id, 10 * risky + number % 7)
        inspected[risky].append(Assignment.objects.get(pk=row.pk).sampled)
    assert all(inspected[True][2:])
    assert 6 <= sum(inspected[False][8:]) <= 16


def test_a_submission_that_no_model_rates_is_drawn_at_random(team, monkeypatch):
    monkeypatch.setattr(hooks, "rates_submissions", lambda project: True)
    team.configure(inspection_rate=50)
    queue(team, 10)
    for _ in range(10):
        hand_in(team.annotator, EVENTS)
    Assignment.objects.update(touched_at=timezone.now() - timedelta(minutes=2))
    move_waiting_work()
    states = team.director.get("progress/")["states"]
    assert (states["accepted"], team.inspector.get("queue/")["inspect"]["waiting"]) == (5, 5)
