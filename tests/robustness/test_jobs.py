import re
import shutil
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from extraction.events.scores import PAPER_METRICS
from extraction.robustness.report import Cell, Example, Report, Result, Row
from sciannot.assist import archives, training, versions
from sciannot.assist.api import predictions
from sciannot.assist.loop import follow_annotators
from tests.assist import in_process
from tests.assist.cast import abstracts, add_version
from tests.browser.looking import look
from tests.browser.pressing import finish_jobs, follow, press
from tests.editor.conftest import desk  # noqa: F401
from tests.gcn.cast import DEV, TRAIN, quick, trained
from tests.jobs.worker import run_queued
from tests.noise.language import needs_parser

DETECTOR = {"preset": "a-mdl-eegcn"}


@pytest.fixture
def detector(team, tmp_path, tmp_path_factory):
    """A real detector, active in a project that has its documents. Their hashes are their ids."""
    team.add(TRAIN, split="train")
    team.add(DEV, split="dev")
    seen = [document.doc_id for document in TRAIN]
    archive = archives.store(0, shutil.copytree(trained(tmp_path_factory), tmp_path / "copy"), seen)
    return add_version(team, archive, seen=seen, settings=DETECTOR)


@needs_parser
def test_a_report_sets_versions_side_by_side_on_documents_that_none_has_learnt(team, detector, monkeypatch):
    monkeypatch.setenv("SCIANNOT_WORDNET", str(Path(__file__).parent))
    team.add(abstracts(3, start=50), split="test")
    add_version(team, detector.archive, seen=[*detector.seen, DEV[0].doc_id], active=False)
    team.director.refused("GET", "models/1/robustness/", 404)
    team.director.post("models/1/robustness/", against=[2], rows=["ocr+pdf", "swap_syn"], seeds=2)
    assert "being made already" in team.director.refused("POST", "models/1/robustness/", 409)
    run_queued()

    first, second = team.director.get("models/1/robustness/").values()
    assert list(first) == ["original", "ocr+pdf", "swap_syn"]
    assert first["original"]["TC"] == {"precision": 100, "recall": 100, "f1": 100, "gold": 6, "runs": [100]}
    assert second["ocr+pdf"]["TC"] == first["ocr+pdf"]["TC"] | {"p": 1}
    page = team.director.browser().get("/projects/acl/models/1/robustness/?metric=AC").content.decode()
    assert "apt-get install wordnet-base" in page and "Version 2" in page


def test_a_report_that_cannot_be_made_is_refused_at_once(team):
    add_version(team, "models/unread.zip")
    add_version(team, "", active=False)
    for body, reason in (
        ({}, "no accepted document"),
        ({"against": [2]}, "Version 2 has no model"),
        ({"against": [9]}, "no version 9"),
        ({"seeds": 0}, "seeds"),
    ):
        assert reason in team.director.refused("POST", "models/1/robustness/", **body)
    team.add(DEV, split="dev")
    assert "no row 'typo'" in team.director.refused("POST", "models/1/robustness/", rows=["typo"])
    assert not team.project.jobs.filter(kind="robustness").exists()


def test_a_report_quotes_no_document_that_its_reader_labels_blind_or_that_was_purged(team):
    shown, blind, purged = team.add(DEV[:3], split="dev")
    add_version(team, "models/unread.zip")
    examples = [
        Example(row.doc_id, f"word-{row.pk}", "propose", [], [], []) for row in (shown, blind, purged)
    ]
    cell = Cell(dict.fromkeys(PAPER_METRICS, Result(50, 50, 50, 2, [50])), examples)
    report = Report(["Version 1"], 1, 1, [Row("original", "Original", [cell])])
    job = team.director.post("models/1/robustness/")
    team.project.jobs.filter(pk=job["id"]).update(state="done", report=msgspec.to_builtins(report))
    both = team.person("both", "director", "annotator", is_superuser=True)
    both.post("rounds/", people=[both.user.pk, team.annotator.user.pk], documents=[blind.pk])
    both.post("documents/set-aside/", documents=[purged.pk])
    both.post(f"documents/{purged.pk}/purge/", confirm=purged.doc_id)
    paths = [
        "/projects/acl/models/1/robustness/",
        "/api/projects/acl/jobs/",
        f"/api/projects/acl/jobs/{job['id']}/",
    ]
    assert set(re.findall(r"word-\d+", "".join(both.browser().get(path).text for path in paths))) == {
        f"word-{shown.pk}"
    }


@pytest.mark.parametrize(("in_use", "preset", "parent"), [(True, "a-mdl-eegcn", None), (False, "fast", 1)])
def test_the_next_run_is_a_detector_only_while_one_is_in_use(team, in_use, preset, parent):
    team.add(TRAIN, split="train")
    add_version(team, "models/first.zip", settings={"preset": "fast", "noise": 0.5})
    add_version(team, "models/second.zip", settings=DETECTOR | {"noise": 0.5}, active=in_use)
    version = versions.start_training(team.project, None)
    assert (version.settings["preset"], version.parent and version.parent.number) == (preset, parent)
    assert versions.run_of(**version.settings).settings == {"noise": 0.5}


@needs_parser
def test_a_director_trains_a_detector_that_suggests_triggers_and_reads_its_report(desk, page, monkeypatch):  # noqa: F811
    def briefly(folder, plan, watch):
        run = quick(folder / "model", plan.run.settings, preset=plan.run.preset)
        return in_process.supervise(folder, replace(plan, run=run), watch)

    monkeypatch.setattr(training, "supervise", briefly)
    monkeypatch.setattr(predictions, "call", in_process.call)
    team = desk.team
    team.add(TRAIN, split="train")
    team.add(DEV, split="dev")
    team.add(abstracts(1, labelled=False, start=40), split="train")
    desk.log_in(team.director)
    page.goto(f"{desk.url}/projects/acl/models/")
    page.get_by_label("Preset").select_option("a-mdl-eegcn")
    page.get_by_label("damaged copies").check()
    look(page, "robustness-train")
    press(page, "Train")
    finish_jobs(page)
    assert team.director.get("models/1/")["active"]

    page.goto(f"{desk.url}/projects/acl/models/1/")
    page.get_by_label("Rows").fill("typos, ocr, pdf, length_over_50")
    press(page, "Run the report")
    finish_jobs(page)
    look(page, "robustness-version")
    follow(page.get_by_role("link", name="Read the whole report"))
    expect(page.locator('[data-row="original"] strong')).to_have_text("100.0")
    expect(page.locator('[data-row="typos"] strong')).to_contain_text("±")
    assert page.get_by_role("img", name="TC F1").evaluate("image => image.naturalWidth") > 0
    look(page, "robustness-report")

    assert team.director.get("models/1/")["settings"]["noise"] == 0.5
    follow_annotators()
    run_queued()
    assert [event["event_type"] for event in team.annotator.take()["suggestions"]] == ["PRP", "WKS"]
    found = team.director.post("predict/", text="We propose a ranker for dialogue .")["document"]["events"]
    assert [(event["trigger"]["text"], event["arguments"]) for event in found] == [("propose", [])]
