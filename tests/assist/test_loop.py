from django.db import connection
from django.test.utils import CaptureQueriesContext

from sciannot.assist.loop import follow_annotators, next_run_at, train_where_due
from sciannot.jobs.models import Job
from tests.assist.cast import abstracts, add_version, drop_event_type


def runs(team):
    train_where_due()
    return list(team.project.model_versions.values_list("origin", "available"))


def test_training_starts_at_twenty_documents_and_again_after_ten_more_even_if_it_failed(team):
    team.add(abstracts(19), split="train")
    team.add(abstracts(5, start=100), split="test")
    assert runs(team) == []
    team.add(abstracts(1, start=19), split="train")
    assert runs(team) == runs(team) == [("automatic", 20)]
    Job.objects.update(state="failed")
    team.add(abstracts(9, start=20), split="train")
    assert runs(team) == [("automatic", 20)]
    team.add(abstracts(1, start=29), split="train")
    assert runs(team) == [("automatic", 30), ("automatic", 20)]


def test_runs_grow_rarer_in_a_large_project(team):
    add_version(team, "any.zip", available=1000)
    assert next_run_at(team.project) == 1200


def test_a_director_or_the_administrator_can_turn_it_off(team, settings):
    team.add(abstracts(20), split="train")
    assert team.director.call("PATCH", "assistance/", {"automatic": False})["first_at"] == 20
    assert runs(team) == []
    team.director.call("PATCH", "assistance/", {"automatic": True})
    settings.TRAIN_MINUTES = 0
    assert runs(team) == []
    settings.TRAIN_MINUTES = 0.2
    assert runs(team) and team.project.model_versions.get().settings["minutes"] == 0.2


def test_a_model_that_no_longer_fits_says_so_stops_suggesting_and_is_replaced(team):
    team.add(abstracts(20), split="train")
    team.add(abstracts(2, labelled=False, start=20))
    add_version(team, "any.zip", available=20)
    drop_event_type(team.project, "CMP")

    assert "CMP" in team.director.get("models/1/")["misfit"]
    assert "no longer fits the schema" in team.director.browser().get("/projects/acl/models/").text
    assert "no longer fits" in team.director.refused("POST", "models/1/activate/")
    assert "no active model" in team.director.refused("POST", "predict/", text="We propose it.")
    follow_annotators()
    assert not Job.objects.filter(kind="suggest").exists()
    assert runs(team)[0] == ("automatic", 20)
    assert team.project.model_versions.first().parent.number == 1


def test_a_failing_short_job_is_not_started_over_and_over(team):
    team.add(abstracts(2, labelled=False))
    add_version(team, "any.zip")
    for state in ("queued", "failed", "failed"):
        follow_annotators()
        job = Job.objects.get(kind="suggest")
        Job.objects.filter(pk=job.pk).update(state=state, finished_at=job.created_at)


def test_an_upload_does_not_put_off_the_first_run(team):
    add_version(team, "", origin="upload", available=19, active=False)
    assert next_run_at(team.project) == 20


def test_the_documents_are_not_counted_again_until_enough_have_come(team):
    team.add(abstracts(15), split="train")
    team.add(abstracts(10, start=100), split="test")
    train_where_due()
    team.add(abstracts(4, start=15), split="train")
    with CaptureQueriesContext(connection) as queries:
        train_where_due()
    assert not [query for query in queries if "corpus_document" in query["sql"]]
    team.add(abstracts(1, start=19), split="train")
    assert runs(team) == [("automatic", 20)]
