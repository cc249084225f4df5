"""Work that passes between people, is set aside, or waits for someone who is not there."""

from django.test import Client

from tests.workflow.samples import EVENTS, bare, cases, damaged, event, gold, history, inspect, queue
from tests.workflow.test_directing import disagreement
from tests.workflow.test_queue import leave_idle


def aside_and_back(team, document):
    for action in ("set-aside", "bring-back"):
        team.director.post(f"documents/{action}/", documents=[document.pk])


def test_only_stranded_submissions_are_accepted_unless_all_are_asked_for(team):
    queue(team, 3)
    team.director.call("PATCH", f"members/{team.inspector.user.pk}/", {"roles": ["inspector", "annotator"]})
    for person, share in ((team.inspector, 0), (team.annotator, 0), (team.annotator, 100)):
        team.configure(double_share=share)
        person.submit(person.take(), EVENTS)

    def states():
        return [row["state"] for row in team.director.get("documents/")["results"]]

    assert team.director.post("documents/accept-waiting/") == {"documents": 1}
    assert states() == ["accepted", "submitted", "queued"]
    assert team.director.post("documents/accept-waiting/", everything=True) == {"documents": 1}
    for person in (team.second, team.inspector):
        team.director.call("DELETE", f"members/{person.user.pk}/")
    assert "1 submission has nobody" in team.director.browser().get("/projects/acl/").text
    team.director.post("documents/accept-waiting/")
    assert states() == ["accepted"] * 3


def test_nobody_inspects_a_submission_that_began_as_theirs(team):
    (document,) = queue(team, 1)
    both = team.person("both", "annotator", "inspector")
    both.submit(both.take(), EVENTS)
    aside_and_back(team, document)
    team.annotator.submit(team.annotator.take())
    assert both.take("inspect") is None


def test_the_newest_draft_is_the_one_handed_on(team):
    queue(team, 1)
    first = team.annotator.take()
    leave_idle()
    team.second.submit(team.second.take(), damaged(4))
    inspect(team)
    team.second.save(team.second.take(), damaged(1))
    leave_idle()
    work = team.annotator.take()
    assert (bare(work["events"]), team.annotator.read(first)["state"]) == (damaged(1), "taken_back")


def test_a_disagreement_that_was_set_aside_comes_back_to_the_inbox(team):
    aside_and_back(team, disagreement(team, EVENTS, damaged(1)))
    assert ([case["kind"] for case in cases(team)], team.annotator.take()) == (["disagreement"], None)


def test_half_of_a_double_annotation_that_was_set_aside_is_kept_and_paid_once(team):
    team.configure(double_share=100)
    (document,) = queue(team, 1)
    team.annotator.submit(team.annotator.take(), EVENTS)
    aside_and_back(team, document)
    work = team.annotator.take()
    team.annotator.submit(work)
    assert (bare(work["events"]), team.director.get("quality/")["annotators"][0]["documents"]) == (EVENTS, 1)


def test_an_unfinished_draft_is_not_restored(team):
    (document,) = queue(team, 1)
    team.annotator.save(team.annotator.take(), [event("PRP", [1])])
    team.director.post("documents/reassign/", holder=team.annotator.user.pk)
    revision = history(team, document)["revisions"][0]["id"]
    assert "needs at least one" in team.director.refused(
        "POST", f"documents/{document.pk}/restore/", revision=revision
    )


def test_an_expired_blind_draft_stays_hidden_from_a_director_who_annotates(team):
    team.configure(double_share=100)
    queue(team, 1)
    both = team.person("both", "director", "annotator")
    theirs = team.annotator.take()
    team.annotator.save(theirs, EVENTS)
    leave_idle()
    team.inspector.take("inspect")
    both.refused("GET", f"/api/assignments/{theirs['id']}/", 403)
    both.submit(both.take(), damaged(1))
    both.refused("GET", f"/api/assignments/{theirs['id']}/", 403)
    assert team.director.read(theirs)["state"] == "expired"


def test_gold_that_someone_is_being_scored_on_stays_secret(team):
    (document,) = gold(team, 1)
    both = team.person("both", "director", "annotator")
    team.configure(qualification_required=True)
    work = both.take()
    team.director.post(f"documents/{document.pk}/correct/")
    assert "blind" in both.refused("POST", f"cases/{cases(team)[0]['id']}/adjudicate/")
    team.director.post("documents/gold/", documents=[document.pk], gold=False)
    assert both.read(work)["state"] == "taken_back"


def test_a_removed_director_cannot_use_their_own_invitation(team):
    other = team.person("other", "director")
    (link,) = other.post("invitations/", roles=["director"])["links"]
    team.director.call("DELETE", f"members/{other.user.pk}/")
    assert other.browser().post(link).status_code == Client().get(link).status_code == 404
