"""A setting that is wrong stops a command with one line that names it."""

import pytest

from tests.deployment.installations import Installation
from tests.product import running_first


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("DATABASE_URL", "postgress://sciannot@127.0.0.1/sciannot", "postgress"),
        ("SCIANNOT_TIME_ZONE", "Europe/Nowhere", "Europe/Nowhere"),
        ("SCIANNOT_BACKUPS", "seven", "seven"),
        ("SCIANNOT_BACKUPS", "-1", "SCIANNOT_BACKUPS cannot be -1"),
        ("SCIANNOT_LOG_LEVEL", "loud", "loud"),
    ],
)
def test_a_value_that_cannot_be_read(tmp_path, name, value, said):
    assert said in Installation(tmp_path, **{name: value}).refused("project", "create", "acl")


@pytest.mark.parametrize(("name", "module"), [("DATABASE_URL", "psycopg"), ("SCIANNOT_S3_BUCKET", "boto3")])
def test_an_extra_that_is_not_installed(tmp_path, name, module):
    without = running_first(f"import sys; sys.modules[{module!r}] = None", tmp_path)
    installation = Installation(tmp_path, **without, **{name: "any"})
    assert f"{name} needs {module}" in installation.refused("project", "create", "acl")


def test_a_bucket_that_does_not_exist(buckets, tmp_path):
    installation = Installation(tmp_path, **buckets.new_bucket() | {"SCIANNOT_S3_BUCKET": "mistyped"})
    assert "The bucket mistyped cannot be read" in installation.refused("project", "create", "acl")


def test_a_fault_of_the_database_ends_a_short_command_with_one_line(tmp_path):
    installation = Installation(tmp_path)
    installation.cli("project", "create", "acl")
    installation.shell(
        "from django.db import connection; connection.cursor().execute('DROP TABLE accounts_user')"
    )
    assert "database is not answering" in installation.refused("password", "ada")
