import pytest
from msgspec.structs import replace

from extraction.formats.scievents import event_records
from sciannot.assist import checking
from sciannot.assist.loop import follow_acceptances, follow_annotators
from sciannot.assist.models import Opinion
from sciannot.workflow.models import Assignment
from tests.assist import in_process
from tests.assist.cast import abstracts, mistaken
from tests.jobs.worker import run_queued

pytestmark = pytest.mark.usefixtures("version")


def test_the_inspector_gets_the_submission_with_a_mistake_first(team):
    documents = abstracts(4, start=100)
    team.add([replace(document, events=()) for document in documents], split="train")
    documents[2] = mistaken(documents[2])
    for document in documents:
        team.annotator.submit(team.annotator.take(), event_records(document.events, document.tokens))
    follow_annotators()
    run_queued()
    assert team.inspector.take("inspect")["document"]["doc_id"] == "regular-102"


def test_a_model_gives_no_opinion_on_what_it_has_seen(team):
    team.add(abstracts(1, labelled=False), split="train")
    team.annotator.submit(team.annotator.take(), [])
    follow_annotators()
    run_queued()
    assert (Opinion.objects.get().risk, Assignment.objects.get().risk) == (None, None)


def test_a_director_sees_probable_mistakes_but_none_in_dev_test_or_gold(team):
    sound, wrong = team.add([*abstracts(1, start=100), mistaken(*abstracts(1, start=101))], split="train")
    for number, fields in enumerate(
        [{"split": "dev"}, {"split": "test"}, {"split": "train", "gold": True}], 110
    ):
        team.add([mistaken(*abstracts(1, start=number))], **fields)
    follow_acceptances()
    run_queued()
    listed = team.director.get("mistakes/")
    assert [row["document"] for row in listed] == [wrong.pk]
    assert Opinion.objects.get(revision=sound.accepted).risk == 0
    assert listed[0]["doubts"][0]["message"].startswith("PRP “propose”: Content “table”")
    assert (
        '<mark class="argument">table</mark>'
        in team.director.browser().get("/projects/acl/models/mistakes/").text
    )
    team.director.call("DELETE", f"mistakes/{wrong.pk}/")
    assert team.director.get("mistakes/") == []


def test_a_cross_check_judges_each_document_with_a_model_that_has_not_seen_it(team, small_run, monkeypatch):
    plans = []

    def quickly(folder, plan, watch):
        plans.append(plan)
        return in_process.supervise(folder, replace(plan, run=replace(small_run, steps=60)), watch)

    monkeypatch.setattr(checking, "supervise", quickly)
    documents = abstracts(24)
    documents[23] = mistaken(documents[23])
    team.add(documents, split="train")
    assert (
        "24 documents have not been checked"
        in team.director.browser().get("/projects/acl/models/mistakes/").text
    )
    job = team.director.post("mistakes/", minutes=1)
    run_queued()
    assert team.director.get(f"jobs/{job['id']}/")["report"] == {"documents": 24}
    assert all({d.doc_id for d in plan.train}.isdisjoint(d.doc_id for d in plan.doubted) for plan in plans)
    assert team.director.get("mistakes/")[0]["doc_id"] == "regular-23"
    assert "No accepted document is waiting" in team.director.refused("POST", "mistakes/")


@pytest.mark.parametrize("split", ["dev", "test"])
def test_the_model_does_not_steer_the_inspection_of_dev_and_test(team, split):
    team.add(abstracts(1, labelled=False, start=100), split=split)
    team.annotator.submit(team.annotator.take(), [])
    follow_annotators()
    run_queued()
    assert (Opinion.objects.get().risk, Assignment.objects.get().risk) == (None, None)
