import json
import shutil

import pytest

from extraction import models
from extraction.events import SCIEVENTS
from sciannot.assist import archives
from sciannot.assist.api import predictions
from sciannot.jobs.calls import answer, opened
from tests.assist.cast import abstracts, add_version


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    """A real model that has learnt the regular corpus."""
    folder = tmp_path_factory.mktemp("regular") / "model"
    run = models.Run(steps=60, threads=1, settings={"batch": 64})
    models.train(abstracts(24), abstracts(6, start=24), SCIEVENTS, folder, run)
    return folder


@pytest.fixture(scope="session")
def archive(model_folder):
    """The model in the storage. The hashes of the tests' documents are their ids."""
    copy = shutil.copytree(model_folder, model_folder.with_name("copy"))
    return archives.store(0, copy, [document.doc_id for document in abstracts(24)])


@pytest.fixture
def version(team, archive):
    """That model, active in the team's project."""
    return add_version(team, archive, seen=[document.doc_id for document in abstracts(24)])


@pytest.fixture
def warm_worker(monkeypatch):
    """Answer the web process's questions in this one. The browser test goes through the broker."""

    def here(function, *arguments, timeout):
        return opened(json.loads(json.dumps(answer(function.__name__, json.loads(json.dumps(arguments))))))

    monkeypatch.setattr(predictions, "call", here)
