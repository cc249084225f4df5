import io
import zipfile

import pytest

from extraction import models
from extraction.events import SCIEVENTS
from tests.assist.cast import abstracts
from tests.deployment.services import Bucket, PostgreSQL, Redis


@pytest.fixture(scope="package")
def postgresql():
    with PostgreSQL() as service:
        yield service


@pytest.fixture(scope="package")
def redis():
    with Redis() as service:
        yield service


@pytest.fixture(scope="package")
def buckets():
    with Bucket() as service:
        yield service


@pytest.fixture(scope="package")
def model_zip(tmp_path_factory):
    """A model with the default encoder that has learnt the regular corpus."""
    folder = tmp_path_factory.mktemp("regular") / "model"
    run = models.Run(steps=60, threads=1, settings={"batch": 64})
    models.train(abstracts(24), abstracts(6, start=24), SCIEVENTS, folder, run)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in folder.iterdir():
            archive.write(path, path.name)
    return content.getvalue()
