import shutil

import pytest
import torch

from extraction import models
from extraction.events import SCIEVENTS
from sciannot.assist import archives
from sciannot.assist.api import predictions
from tests.assist import in_process
from tests.assist.cast import abstracts, add_version
from tests.exceeds.conftest import small_encoder  # noqa: F401


@pytest.fixture(scope="session")
def small_run(small_encoder):  # noqa: F811
    """A run that learns the regular corpus in a few seconds."""
    torch.manual_seed(0)
    settings = {"hidden": 64, "channels": 32, "biaffine": 4, "batch": 128, "head_rate": 0.01, "dropout": 0}
    return models.Run(encoder=small_encoder(), steps=120, threads=1, settings=settings)


@pytest.fixture(scope="session")
def small_folder(small_run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("small") / "model"
    models.train(abstracts(24), abstracts(6, start=24), SCIEVENTS, folder, small_run)
    return folder


@pytest.fixture(scope="session")
def archive(small_folder):
    """That model in the storage. The hashes of the tests' documents are their ids."""
    copy = shutil.copytree(small_folder, small_folder.with_name("copy"))
    return archives.store(0, copy, [document.doc_id for document in abstracts(24)])


@pytest.fixture
def version(team, archive):
    """That model, active in the team's project."""
    return add_version(team, archive, seen=[document.doc_id for document in abstracts(24)])


@pytest.fixture
def warm_worker(monkeypatch):
    """Answer the web process's questions in this one. A browser test goes through the broker."""
    monkeypatch.setattr(predictions, "call", in_process.call)
