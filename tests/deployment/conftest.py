import io
import zipfile

import pytest

from tests.assist.conftest import model_folder  # noqa: F401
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
def model_zip(model_folder):  # noqa: F811
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in model_folder.iterdir():
            archive.write(path, path.name)
    return content.getvalue()
