from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from sciannot.workflow.models import Assignment
from sciannot.workflow.suggestions import offer
from tests.team import Team
from tests.workflow.samples import (
    EVENTS,
    accepted,
    bare,
    cases,
    damaged,
    gold,
    history,
    inspect,
    labelled,
    queue,
)


def reason(person):
    assert person.take() is None
    return person.get("queue/")["annotate"]["reason"]


def leave_idle():
    Assignment.objects.update(touched_at=timezone.now() - timedelta(hours=73))


def in_parallel(calls):
    def run(call):
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


@pytest.mark.django_db(transaction=True)
def test_parallel_claims_never_exceed_a_quota_and_a_double_click_claims_one():
    team = Team()
    team.configure(double_share=50)
    queue(team, 10)
    people = [team.person(f"racer-{number}", "annotator") for number in range(20)]
    answers = in_parallel([person.take for person in people * 2])
    assert [answer and answer["id"] for answer in answers[:20]] == [
        answer and answer["id"] for answer in answers[20:]
    ]
    handed = Counter(answer["document"]["doc_id"] for answer in answers[:20] if answer)
    assert handed == dict(team.project.documents.values_list("doc_id", "quota"))
    assert handed.total() == 15


@pytest.mark.django_db(transaction=True)
def test_a_race_between_withdrawal_and_inspection_has_one_winner():
    team = Team()
    queue(team, 8)
    for _ in range(8):
        work = team.annotator.take()
        team.annotator.submit(work, EVENTS)
        url = f"/api/assignments/{work['id']}/withdraw/"
        withdrawal, inspection = in_parallel(
            [lambda url=url: team.annotator.request("POST", url), lambda: team.inspector.take("inspect")]
        )
        assert (withdrawal.status_code, bool(inspection)) in [(200, False), (409, True)]
        if inspection:
            team.inspector.submit(inspection)


@pytest.mark.django_db(transaction=True)
def test_of_parallel_saves_of_one_version_one_wins():
    team = Team()
    queue(team, 1)
    work = team.annotator.take()
    url = f"/api/assignments/{work['id']}/draft/"
    saves = [
        lambda n=n: team.annotator.request("PUT", url, {"version": 0, "events": damaged(n)}) for n in range(5)
    ]
    statuses = [response.status_code for response in in_parallel(saves)]
    assert sorted(statuses) == [200, 409, 409, 409, 409]
    assert bare(team.annotator.read(work)["events"]) == damaged(statuses.index(200))


def test_an_empty_queue_says_why(team):
    assert reason(team.annotator) == "The project has no documents yet. A director must import some."
    queue(team, 1)
    work = team.second.take()
    assert reason(team.annotator).startswith("1 document is still with other annotators.")
    team.second.submit(work, EVENTS)
    assert reason(team.annotator) == "Every document has been labelled."
    assert "may come back to you" in reason(team.second)
    queue(team, 1)
    team.configure(shared_queue=False)
    assert reason(team.annotator).startswith("Directors assign each document")


def test_splits_come_in_exact_shares_and_never_change(team):
    documents = queue(team, 20)
    team.configure(inspection_rate=0)
    while work := team.annotator.take():
        team.annotator.submit(work, EVENTS)
    splits = dict(team.project.documents.values_list("pk", "split"))
    assert Counter(splits.values()) == {"train": 16, "dev": 2, "test": 2}
    team.director.post("documents/reopen/", documents=[document.pk for document in documents])
    while work := team.second.take():
        team.second.submit(work)
    assert dict(team.project.documents.values_list("pk", "split")) == splits


def test_an_idle_claim_goes_to_the_next_person_with_its_draft(team):
    queue(team, 1)
    first = team.annotator.take()
    team.annotator.save(first, damaged(1))
    leave_idle()
    second = team.second.take()
    assert bare(second["events"]) == damaged(1)
    message = team.annotator.refused(
        "PUT", f"/api/assignments/{first['id']}/draft/", 409, version=1, events=[]
    )
    assert "Your draft is kept" in message
    kept = team.annotator.read(first)
    assert (kept["state"], bare(kept["events"]), "save" in kept["actions"]) == ("expired", damaged(1), False)


def test_someone_who_comes_back_to_an_expired_claim_goes_on_if_it_is_free(team):
    (document,) = queue(team, 1)
    work = team.annotator.take()
    leave_idle()
    assert team.inspector.take("inspect") is None
    assert history(team, document)["state"] == "queued"
    team.annotator.submit(work, damaged(1))
    inspection = team.inspector.take("inspect")
    leave_idle()
    assert team.second.take() is None
    assert history(team, document)["state"] == "submitted"
    assert team.inspector.submit(inspection, EVENTS)["conflicts"] == 1


def test_assigned_documents_come_first_and_do_not_expire(team):
    *_, last = queue(team, 3)
    team.director.post("documents/assign/", to=team.annotator.user.pk, documents=[last.pk])
    assert team.director.post("documents/assign/", to=team.annotator.user.pk, count=5) == {"documents": 2}
    leave_idle()
    assert team.second.take() is None
    assert team.annotator.take()["document"]["doc_id"] == last.doc_id


def test_bulk_reassignment_moves_the_drafts(team):
    queue(team, 3)
    team.director.post("documents/assign/", to=team.annotator.user.pk, count=3)
    team.annotator.save(team.annotator.take(), EVENTS)
    moved = team.director.post("documents/reassign/", holder=team.annotator.user.pk, to=team.second.user.pk)
    assert (moved, team.annotator.take()) == ({"documents": 3}, None)
    assert (bare(team.second.take()["events"]), team.second.get("queue/")["annotate"]["waiting"]) == (
        EVENTS,
        3,
    )


def test_a_bulk_change_with_one_wrong_document_changes_nothing(team):
    (queued,), (done,) = queue(team, 1), gold(team, 1)
    (foreign,) = queue(Team("other"), 1)
    to = team.annotator.user.pk
    message = team.director.refused("POST", "documents/assign/", to=to, documents=[queued.pk, done.pk])
    assert message == "That cannot be done to gold-1: it is accepted. Nothing was changed."
    assert "no document" in team.director.refused(
        "POST", "documents/set-aside/", documents=[queued.pk, foreign.pk]
    )
    assert history(team, queued)["state"] == "queued"


def test_a_fifth_of_a_hundred_documents_get_two_annotators(team):
    team.configure(double_share=20, inspection_rate=0)
    queue(team, 100)
    labelled_by = Counter()
    for person in (team.annotator, team.second):
        while work := person.take():
            assert work["events"] == []
            labelled_by[person.name] += 1
            person.submit(work, EVENTS)
        if person is team.annotator:
            assert reason(person).startswith("20 documents are left, for someone else")
    assert labelled_by == {"annotator": 100, "second": 20}
    assert team.director.get("progress/")["states"]["accepted"] == 100
    overall = team.director.get("agreement/")["overall"]
    assert overall == {
        "documents": 20,
        "scores": dict.fromkeys(["TI", "TC", "AI", "AC", "EC"], 100),
        "kappa": 1,
    }


def test_a_director_who_annotates_cannot_look_at_the_other_blind_version(team):
    team.configure(double_share=100)
    (document,) = queue(team, 1)
    both = team.person("both", "director", "annotator")
    theirs = team.annotator.take()
    team.annotator.submit(theirs, EVENTS)
    pages = [f"/assignments/{theirs['id']}/", f"/projects/acl/documents/{document.pk}/"]
    pages += [f"/api{page}" for page in pages]
    assert [both.browser().get(page).status_code for page in pages] == [403] * 4
    own = both.take()
    assert [both.browser().get(page).status_code for page in pages] == [403] * 4
    assert team.second.request("GET", pages[2]).status_code == 404
    both.submit(own, damaged(1))
    assert [both.browser().get(page).status_code for page in pages] == [200] * 4


def test_removing_a_member_keeps_their_work_and_frees_the_rest(team):
    first, second, third = queue(team, 3)
    team.annotator.submit(team.annotator.take(), damaged(1))
    inspect(team)
    team.annotator.submit(team.annotator.take(), damaged(3))
    team.annotator.save(team.annotator.take(), damaged(2))
    before = team.director.get("quality/")
    team.director.call("DELETE", f"members/{team.annotator.user.pk}/")
    assert team.annotator.request("POST", "next/").status_code == 404
    before["annotators"][0]["removed"] = True
    assert (team.director.get("quality/"), accepted(team, first)) == (before, EVENTS)

    assert inspect(team)["outcome"] == "returned"
    for document, draft in ((second, EVENTS), (third, damaged(2))):
        work = team.second.take()
        assert (work["document"]["doc_id"], bare(work["events"])) == (document.doc_id, draft)
        team.second.submit(work)


def test_the_last_director_stays(team):
    assert "needs a director" in team.director.refused("DELETE", f"members/{team.director.user.pk}/")


@pytest.mark.parametrize(
    ("decision", "taker"), [("give_back", "annotator"), ("requeue", "second"), ("set_aside", None)]
)
def test_a_skip_waits_for_a_director(team, decision, taker):
    queue(team, 1)
    work = team.annotator.take()
    team.annotator.post(f"/api/assignments/{work['id']}/skip/", reason="Not English")
    assert team.annotator.take() is team.second.take() is None
    (case,) = cases(team)
    assert (case["kind"], case["text"], case["raised_by"]) == ("skip", "Not English", "annotator")
    team.director.post(f"cases/{case['id']}/answer/", decision=decision, text="It is English")
    taken = {
        person.name: work["notice"] for person in (team.annotator, team.second) if (work := person.take())
    }
    assert taken == ({taker: "It is English"} if taker else {})


def test_suggestions_record_their_fate_and_untouched_ones_are_left_out(team, monkeypatch):
    team.configure(inspection_rate=0)
    (document,) = queue(team, 1, split="train")
    monkeypatch.setattr("sciannot.workflow.hooks.completions_ready", lambda project: True)
    offer(team.project, [(document, labelled("x").events)], model=3)
    work = team.annotator.take()
    _, purpose, comparison = work["suggestions"]
    comparison["arguments"].pop()
    team.annotator.submit(work, [purpose, comparison, EVENTS[1] | {"trigger": {"offsets": [3]}}])
    (revision,) = history(team, document)["revisions"]
    assert (revision["origins"], revision["model"]) == ({"s2": "accepted", "s3": "edited"}, 3)
    assert [event["event_type"] for event in revision["events"]] == ["PUR", "CMP", "PUR"]


@pytest.mark.parametrize(("split", "double_share"), [("dev", 0), ("test", 0), ("train", 100)])
def test_blind_documents_get_no_suggestions(team, split, double_share):
    team.configure(double_share=double_share)
    documents = queue(team, 2, split=split)
    offer(team.project, [(documents[0], labelled("x").events)], model=None)
    work = team.annotator.take()
    offer(team.project, [(documents[0], labelled("x").events)], model=None)
    assert work["suggestions"] == team.annotator.read(work)["suggestions"] == []
