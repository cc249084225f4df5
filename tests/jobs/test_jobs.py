import os
from dataclasses import replace
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.utils import timezone

from extraction.errors import InputError
from sciannot.jobs import registry
from sciannot.jobs.models import SILENCE, Job, Worker
from sciannot.jobs.pulse import sweep
from sciannot.jobs.queue import TRIES, claim, claim_next, finish, start_job
from sciannot.jobs.registry import kind_named
from sciannot.jobs.running import Run, execute, run_inline
from tests.jobs.kinds import COUNT, undone
from tests.jobs.worker import run_queued
from tests.team import Team


@pytest.fixture
def start(team):
    undone.clear()
    return lambda **args: start_job(COUNT, team.project, team.director.user, {"to": 4, **args})


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - 2 * SILENCE)


def test_a_job_ends_with_its_report(team, start):
    job = start()
    assert team.director.get(f"jobs/{job.pk}/")["state"] == "queued"
    run_queued()
    status = team.director.get(f"jobs/{job.pk}/")
    assert (status["state"], status["done"], status["total"]) == ("done", 4, 4)
    assert status["report"] == {"share": 0.25}
    assert undone == []


def test_bad_input_fails_the_job_with_its_message_as_text(team, start):
    job = start(refuse="<script>a.json</script>, record 2: no text")
    run_queued()
    page = team.director.browser().get(job.get_absolute_url()).text
    assert "&lt;script&gt;a.json&lt;/script&gt;, record 2: no text" in page
    assert undone == [job.pk]


def test_a_fault_of_ours_fails_the_job_and_the_next_one_runs(start):
    broken, sound = start(to=0), start()
    run_queued()
    assert "ZeroDivisionError" in Job.objects.get(pk=broken.pk, state="failed").error
    assert Job.objects.get(pk=sound.pk).state == "done"


def test_a_waiting_job_is_cancelled_at_once_and_only_once(team, start):
    job = start()
    for _ in range(2):
        assert team.director.post(f"jobs/{job.pk}/cancel/")["state"] == "cancelled"
    assert undone == [job.pk]
    assert team.project.audit.filter(action="cancelled a job", actor=team.director.user).count() == 1


def test_a_running_job_stops_at_its_next_report(team, start):
    job = start()
    claim(job)
    assert team.director.post(f"jobs/{job.pk}/cancel/")["state"] == "running"
    execute(Run(job))
    assert (job.state, undone) == ("cancelled", [job.pk])


def test_of_two_runners_one_gets_the_job(start):
    job = start()
    rival = Job.objects.get(pk=job.pk)
    assert (claim(job), claim(rival)) == (True, False)


def test_an_exclusive_job_waits_for_its_twin_but_other_projects_go_on(start):
    first, second = start(), start()
    elsewhere = start_job(COUNT, Team("other").project, None, {"to": 1})
    assert [claim_next("general") for _ in range(3)] == [first, elsewhere, None]
    finish(Job.objects.get(pk=first.pk), Job.State.DONE)
    assert claim_next("general") == second


def test_a_runner_taken_for_dead_can_no_longer_write(start):
    slow = start(refuse="too late")
    claim(slow)
    fall_silent()
    sweep()
    assert claim_next("general") == slow
    execute(Run(slow))
    assert (Job.objects.get().state, Job.objects.get().error, undone) == ("running", "", [])


def test_a_job_that_keeps_killing_its_worker_fails_visibly(start):
    job = start()
    for _ in range(TRIES):
        assert claim_next("general") == job
        fall_silent()
        sweep()
    assert Job.objects.get().error.startswith("The worker died 3 times")
    assert undone == [job.pk]


def test_a_job_has_not_failed_until_it_is_cleared_up_after(start, monkeypatch):
    job = start(refuse="no text")
    with monkeypatch.context() as full_disk, pytest.raises(OperationalError):
        full_disk.setattr("tests.jobs.kinds.undone", Mock(append=Mock(side_effect=OperationalError)))
        run_queued()
    assert Job.objects.get().state == "running"
    fall_silent()
    sweep()
    run_queued()
    assert (Job.objects.get().error, undone) == ("no text", [job.pk])


def test_a_command_runs_its_job_without_a_worker(team):
    assert run_inline(COUNT, team.project, {"to": 2}).report == {"share": 0.5}
    with pytest.raises(InputError, match="no text"):
        run_inline(COUNT, team.project, {"to": 2, "refuse": "no text"})


def test_pages_and_the_health_check_name_the_missing_worker(team, start):
    job, browser = start(), team.director.browser()
    Worker.objects.create(name="m", queue="model", seen_at=timezone.now())
    Worker.objects.create(name="g", queue="general", seen_at=timezone.now() - SILENCE)
    assert "No general worker is running" in browser.get("/account/").text
    assert team.director.get(f"jobs/{job.pk}/")["lacks_worker"]
    health = browser.get("/healthz")
    assert (health.status_code, health.json()["missing"]) == (503, ["general worker"])

    Worker.objects.update(seen_at=timezone.now())
    assert "worker is running" not in browser.get(job.get_absolute_url()).text
    assert browser.get("/healthz").json() == {"ready": True, "missing": []}


def test_a_job_ends_visibly_whatever_characters_it_reports(team, monkeypatch):
    name = os.fsdecode(b"caf\xe9") + "\0.bib"

    def read(run):
        run.progress(0, 1, f"Reading {name}")
        if run.job.args["bad"]:
            raise InputError(f"{name} has no abstract")
        return {"files": [{name: name}]}

    monkeypatch.setitem(registry._kinds, COUNT, replace(kind_named(COUNT), handler=read))
    for bad in (True, False):
        start_job(COUNT, team.project, None, {"bad": bad})
    run_queued()
    done, failed = team.director.get("jobs/")
    assert (failed["error"], failed["message"]) == ("caf?.bib has no abstract", "Reading caf?.bib")
    assert done["report"] == {"files": [{"caf?.bib": "caf?.bib"}]}


@pytest.mark.parametrize("roles", [[], ["annotator"]])
def test_a_job_says_so_when_whoever_started_it_has_lost_the_right(team, roles):
    other = team.person("other", "director")
    job = start_job("import", team.project, other.user, {"paths": [__file__], "choices": {}})
    team.director.call("PATCH", f"members/{other.user.pk}/", {"roles": roles})
    run_queued()
    assert (
        team.director.get(f"jobs/{job.pk}/")["error"]
        == "Whoever started this job no longer directs the project."
    )


def test_routine_work_that_keeps_failing_does_not_bury_other_jobs(start, monkeypatch):
    monkeypatch.setitem(registry._kinds, COUNT, replace(kind_named(COUNT), routine=True))
    jobs = [start(), *(start(refuse="no model") for _ in range(3))]
    run_queued()
    assert list(Job.objects.all()) == [jobs[-1]]


def test_only_one_worker_clears_up_after_a_killed_command(team, monkeypatch):
    def undo(job):
        cleared.append(job.pk)
        if len(cleared) == 1:
            sweep()  # another worker's, meanwhile

    cleared = []
    monkeypatch.setitem(registry._kinds, COUNT, replace(kind_named(COUNT), undo=undo))
    job = start_job(COUNT, team.project, None, {}, inline=True)
    claim(job)
    fall_silent()
    sweep()
    assert (cleared, Job.objects.get().error) == ([job.pk], "The command that ran this job was killed.")
