import pytest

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
