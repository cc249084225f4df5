"""Training and uploads. The first three tests run real subprocesses."""

import io
import json
import zipfile

import psutil
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.identity import seen_by, text_hash
from sciannot.assist import archives, training
from sciannot.assist.models import ModelVersion
from sciannot.assist.trainer import Outcome
from sciannot.jobs.running import Run
from tests.assist import in_process
from tests.assist.cast import abstracts, add_version
from tests.jobs.worker import run_queued
from tests.product import running_first
from tests.team import Team

# Counted in steps, and held after the fourth checkpoint, so that the machine's speed does not matter.
_HELD_ONCE = """
import pathlib, signal
from msgspec.structs import replace
from extraction import models

def train(documents, dev, schema, folder, run, report, train=models.train):
    def note(progress):
        with pathlib.Path(__file__).with_name("steps").open("a") as steps:
            print(progress.step, file=steps)
        report(progress)
        if progress.step == 16:
            signal.pause()

    train(documents, dev, schema, folder, replace(run, minutes=None, steps=40), note)

models.train = train
"""


def trainers():
    return [child for child in psutil.Process().children() if "sciannot.assist.trainer" in child.cmdline()]


def on_progress(monkeypatch, function):
    progress = Run.progress
    monkeypatch.setattr(Run, "progress", lambda run, *report: (function(*report), progress(run, *report)))


def upload(team, content):
    sent = team.director.api.post(
        f"/api/projects/{team.project.slug}/models/upload/", {"file": SimpleUploadedFile("m.zip", content)}
    )
    run_queued()
    return team.director.get(f"models/{sent.json()['number']}/")


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_a_run_goes_on_from_its_checkpoint_after_kill_9(team, small_run, monkeypatch, settings, tmp_path):
    monkeypatch.setenv("PYTHONPATH", running_first(_HELD_ONCE, tmp_path)["PYTHONPATH"])
    team.add(abstracts(20), split="train")
    team.person("ada", is_superuser=True).post("models/", encoder=small_run.encoder)
    killed = []

    def kill_once(done, total, message):
        if not killed and message == "Training: step 16":
            killed.extend(trainers())
            killed[0].kill()

    on_progress(monkeypatch, kill_once)
    run_queued()
    version = team.director.get("models/1/")
    assert (version["job"]["error"], version["active"], version["train_documents"]) == ("", True, 16)
    assert len(killed) == 1
    assert list(map(int, (tmp_path / "steps").read_text().split())) == list(range(1, 41))
    assert not list(settings.HOME.glob("work/*"))
    page = team.director.browser().get(version["url"]).text
    assert "Training loss" in page and "Its errors on dev" in page and small_run.encoder in page
    assert team.director.browser().get(version["url"] + "documents/").text.count("borrowed") == 4


def test_cancelling_ends_the_process_and_leaves_nothing(team, monkeypatch, settings):
    team.add(abstracts(5), split="train")
    job = team.director.post("models/")["job"]
    on_progress(monkeypatch, lambda *_: trainers() and team.director.post(f"jobs/{job['id']}/cancel/"))
    run_queued()
    version = team.director.get("models/1/")
    assert (version["job"]["state"], version["ready"]) == ("cancelled", False)
    assert not trainers() and not list(settings.HOME.glob("work/*"))
    assert "has no model" in team.director.refused("GET", "models/1/download/")


def test_without_the_hub_the_pages_say_why(team, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    team.add(abstracts(5), split="train")
    team.director.post("models/")
    run_queued()
    for path in ("/projects/acl/", "/projects/acl/models/"):
        assert "Hugging Face hub, which must be reachable" in team.director.browser().get(path).text


@pytest.mark.parametrize(("new", "activated"), [(59, False), (60, False), (61, True)])
def test_a_version_takes_over_only_if_it_beats_the_active_one_on_the_same_documents(
    team, small_folder, archive, monkeypatch, new, activated
):
    def outcome(folder, plan, watch):
        plan.model = small_folder
        return Outcome(scores={"TC": new, "AC": new}, rival_scores={"TC": 70, "AC": 50})

    monkeypatch.setattr(training, "supervise", outcome)
    monkeypatch.setattr(archives, "store", lambda *_: archive)
    team.add(abstracts(5), split="train")
    add_version(team, archive, scores={"TC": 99, "AC": 99})
    team.director.post("models/")
    run_queued()
    assert [version["active"] for version in team.director.get("models/")] == [activated, not activated]


def test_a_model_moves_to_another_project_and_is_judged_there_on_what_it_has_not_seen(
    team, version, monkeypatch
):
    monkeypatch.setattr(training, "supervise", in_process.supervise)
    download = team.director.request("GET", "models/1/download/")
    assert download["Content-Disposition"] == 'attachment; filename="acl-model-1.zip"'
    other = Team("other")
    other.add([*abstracts(2), *abstracts(3, start=100)], split="dev")
    other.add([*abstracts(1, start=2), *abstracts(2, start=200)], split="test")
    uploaded = upload(other, download.getvalue())
    assert (uploaded["ready"], uploaded["active"], uploaded["dev_documents"]) == (True, False, 3)
    assert uploaded["scores"]["AC"] == 100
    assert other.director.post("models/1/activate/")["active"]
    other.director.post("models/1/test/")
    run_queued()
    scores = other.director.get("models/1/")["test_scores"]
    assert (scores["documents"], scores["TC"]) == (2, 100)
    page = other.director.browser().get("/projects/other/models/compare/?first=1&second=1").text
    assert "F1 on the 3 dev documents" in page and "PRP, AC" in page


def test_a_model_from_the_command_line_says_which_texts_it_has_learnt(small_folder):
    assert seen_by(small_folder) == sorted(text_hash(document.text.upper()) for document in abstracts(24))


def test_a_bad_upload_is_refused_with_the_reason_and_leaves_no_file(team, small_folder, monkeypatch):
    card = json.loads((small_folder / "model.json").read_text())
    foreign = json.dumps(card | {"ontology": {"event_types": {"Binding": {}}}})
    monkeypatch.setattr(archives, "MOST_BYTES", 100_000)
    for content, reason in [
        (b"not a zip", "not a readable zip file"),
        (zipped({"notes.txt": "x"}), "must hold one model"),
        (zipped({"model.json": "{"}), "the upload/model.json is damaged"),
        (zipped({"m/model.json": foreign}), "it knows the event type Binding"),
        (zipped({"model.json": "{}", "weights.safetensors": bytes(200_000)}), "limit of 1 GB"),
    ]:
        assert reason in upload(team, content)["job"]["error"]
    assert not any(default_storage.exists(job.args["file"]) for job in team.project.jobs.all())
    assert not ModelVersion.objects.exclude(archive="").exists()


def test_only_data_files_are_unpacked_and_none_outside_the_folder(tmp_path):
    names = ["../model.json", "../weights.safetensors", "../modeling.py", "../weights.bin", "/etc/x.json"]
    name = default_storage.save("escape.zip", io.BytesIO(zipped(dict.fromkeys(names, "x"))))
    archives.unpack(name, tmp_path / "model")
    assert sorted(str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*.*")) == [
        "model/model.json",
        "model/weights.safetensors",
    ]
