import pytest
from django.utils import timezone

from extraction.events import diff
from extraction.formats.scievents import event_records, events_from_records
from sciannot.assist.loop import follow_annotators
from sciannot.corpus.models import Document, Revision, Suggestion
from sciannot.jobs.models import Job, Worker
from sciannot.workflow.assigning import assign_from_queue
from sciannot.workflow.models import Assignment
from tests.assist.cast import abstracts, add_version, drop_event_type
from tests.jobs.worker import run_queued

pytestmark = pytest.mark.usefixtures("version", "warm_worker")

(NEW,) = abstracts(1, start=100)


def queue(team, count, start=100, **fields):
    return team.add(abstracts(count, labelled=False, start=start), **fields)


def catch_up():
    follow_annotators()
    run_queued()
    assert not Job.objects.filter(state="failed").values("error")


def complete(person, assignment, trigger):
    return person.request("POST", f"/api/assignments/{assignment['id']}/completions/", {"trigger": trigger})


def test_an_annotator_gets_the_right_events_as_suggestions_and_each_records_its_origin(team):
    queue(team, 1, split="train")
    catch_up()
    assignment = team.annotator.take()
    first, second = assignment["suggestions"]
    assert assignment["events"] == []
    assert diff(events_from_records([first, second], NEW.tokens), NEW.events) == []
    assert 0.5 < first["confidence"] <= 1

    typed = {
        "id": "n1",
        "event_type": "PRP",
        "trigger": {"offsets": [13]},
        "arguments": first["arguments"][:1],
    }
    team.annotator.submit(assignment, [first, second | {"arguments": second["arguments"][:1]}, typed])
    revision = Revision.objects.get()
    assert (revision.origins, revision.suggestion.model) == ({"s1": "accepted", "s2": "edited"}, 1)


def test_an_untouched_suggestion_never_becomes_annotation(team):
    (row,) = queue(team, 1, split="train")
    team.configure(inspection_rate=0)
    catch_up()
    assignment = team.annotator.take()
    team.annotator.submit(assignment, assignment["suggestions"][:1])
    catch_up()
    row.refresh_from_db()
    assert [event.type for event in row.accepted.exported(team.project.schema)] == ["PRP"]


@pytest.mark.parametrize("blind", ["dev", "test", "double", "gold", "inspection"])
def test_blind_work_gets_no_suggestion_and_no_completion(team, blind):
    (row,) = queue(team, 1)
    catch_up()
    assert Suggestion.objects.count() == 1
    Document.objects.update(split=blind if blind in ("dev", "test") else "train")
    team.configure(double_share=100 * (blind == "double"), check_rate=100 * (blind == "gold"))
    if blind == "gold":
        (row,) = team.add(
            abstracts(1, start=200), split="train", gold=True, suggestion=Suggestion.objects.get()
        )
    person, assignment = team.annotator, team.annotator.take()
    if blind == "inspection":
        person.submit(assignment, [])
        person, assignment = team.inspector, team.inspector.take("inspect")
    catch_up()
    assignment = person.read(assignment)
    assert assignment["document"]["doc_id"] == row.doc_id
    assert (assignment["suggestions"], assignment["completions"]) == ([], False)
    assert complete(person, assignment, [1]).status_code == 403


def test_completions_give_the_type_and_each_roles_best_filler(team):
    queue(team, 1, split="train")
    assignment = team.annotator.take()
    found = complete(team.annotator, assignment, [1]).json()
    assert found["event_types"][0]["type"] == "PRP"
    best = {
        argument["argument_type"]: argument["offsets"] for argument in reversed(found["arguments"]["PRP"])
    }
    assert {"Proposer": [0], "Content": [3], "Target": [5]}.items() <= best.items()
    assert "outside the text's 17 tokens" in complete(team.annotator, assignment, [17]).json()["detail"]
    assert "no offsets" in complete(team.annotator, assignment, []).json()["detail"]


def test_a_new_version_redoes_the_head_of_the_queue_but_touches_no_draft(team, archive):
    rows = queue(team, 60, split="train")
    catch_up()
    assignment = team.annotator.take()
    team.annotator.save(assignment, event_records(NEW.events[:1], NEW.tokens))
    before = team.annotator.read(assignment)
    add_version(team, archive, event_threshold=1.1)
    catch_up()
    assert team.annotator.read(assignment) == before
    models = (
        Document.objects.filter(pk__in=[row.pk for row in rows])
        .order_by("pk")
        .values_list("suggestion__model")
    )
    assert [model for (model,) in models] == [1] + [2] * 50 + [None] * 9
    assert team.second.take()["suggestions"] == []
    assert Job.objects.filter(kind="suggest").count() == 1


def test_turning_suggestions_off_acts_on_the_next_document(team):
    queue(team, 2, split="train")
    catch_up()
    team.director.call("PATCH", "assistance/", {"suggest": False})
    catch_up()
    assignment = team.annotator.take()
    assert (assignment["suggestions"], assignment["completions"]) == ([], False)


def test_bulk_pre_annotation_comes_in_chunks_and_does_each_document_once(team, monkeypatch):
    monkeypatch.setattr("sciannot.assist.suggesting.SMALLEST_CHUNK", 2)
    Worker.objects.bulk_create(Worker(name, "model", timezone.now()) for name in "ab")
    queue(team, 23, split="train")
    queue(team, 2, start=200, split="test")
    assert len(team.director.post("pre-annotate/")) == 8
    assert team.director.refused("POST", "pre-annotate/", 409)
    run_queued()
    Job.objects.filter(kind="suggest_chunk").update(state="queued")  # as after a crash
    run_queued()
    assert Suggestion.objects.count() == Suggestion.objects.values("document").distinct().count() == 23


def test_the_queue_can_lead_with_what_the_model_is_unsure_of(team):
    queue(team, 5)
    text = "Researchers will propose and then evaluate on Mars whatever we propose for it ."
    (odd,) = team.add([type(NEW).from_text("odd", text, [text])])
    team.director.call("PATCH", "assistance/", {"uncertain_first": True})
    catch_up()
    assert Document.objects.order_by("-priority").first() == odd
    team.director.call("PATCH", "assistance/", {"uncertain_first": False})
    assert team.annotator.take()["document"]["doc_id"] == "regular-100"


def test_a_director_extracts_events_from_pasted_text(team):
    found = team.director.post("predict/", text=NEW.text)
    assert found["model"] == 1
    assert diff(events_from_records(found["document"]["events"], NEW.tokens), NEW.events) == []
    page = (
        team.director.browser()
        .post("/projects/acl/models/try/", {"text": f"{NEW.text} <b>p < 0.05</b>"})
        .text
    )
    assert '<mark class="trigger">propose</mark>' in page and "<b>" not in page
    assert team.director.refused("POST", "predict/", text=" ") == "The text is empty."
    assert "limit is 5,000" in team.director.refused("POST", "predict/", text="word " * 5001)
    assert "limit of 5,000" in team.director.refused("POST", "predict/", text="w" * 500_001)


def test_without_a_model_worker_the_answer_is_503_at_once(team, monkeypatch):
    monkeypatch.undo()
    assert (
        team.director.refused("POST", "predict/", 503, text="We propose it.") == "No model worker is running."
    )


def test_long_lists_of_assigned_work_leave_nobody_without_suggestions(team):
    queue(team, 130, split="train")
    for person in (team.annotator, team.second):
        assign_from_queue(team.project, None, person.user.pk, 55)
    catch_up()
    people = (team.annotator, team.second, team.person("third", "annotator"))
    assert [len(person.take()["suggestions"]) for person in people] == [2, 2, 2]
    team.director.post("pre-annotate/")
    run_queued()
    assert not Document.objects.filter(suggestion=None).exists()


def test_work_takes_the_suggestion_of_the_moment_when_it_is_first_shown_one(team, archive):
    queue(team, 2, split="train")
    on_screen = team.second.take()
    assign_from_queue(team.project, None, team.annotator.user.pk, 1)
    catch_up()
    team.second.submit(on_screen, [])
    assert Revision.objects.get().suggestion is None

    add_version(team, archive)
    catch_up()
    assignment = team.annotator.take()
    add_version(team, archive, event_threshold=1.1)
    catch_up()
    assert len(team.annotator.read(assignment)["suggestions"]) == 2
    assert Assignment.objects.get(pk=assignment["id"]).suggestion.model == 2


def test_the_suggestions_of_a_model_that_no_longer_fits_are_not_handed_out(team):
    queue(team, 1, split="train")
    catch_up()
    drop_event_type(team.project, "CMP")
    assert team.annotator.take()["suggestions"] == []


def test_an_event_that_completions_filled_stays_marked_through_inspection(team):
    (row,) = queue(team, 1, split="train")
    events = [record | {"id": f"n{n}"} for n, record in enumerate(event_records(NEW.events, NEW.tokens))]
    assignment = team.annotator.take()
    path = f"/api/assignments/{assignment['id']}/"
    saved = team.annotator.request(
        "PUT", f"{path}draft/", {"version": 0, "events": events, "completed": ["n1", "gone"]}
    )
    team.annotator.request("POST", f"{path}submit/", saved.json())
    inspection = team.inspector.take("inspect")
    team.inspector.submit(inspection, inspection["events"][::-1])
    row.refresh_from_db()
    assert row.accepted.origins == {"n1": "completed"}
