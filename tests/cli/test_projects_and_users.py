import json

import pytest
from click.testing import CliRunner
from django.test import Client

from sciannot.cli import main

pytestmark = pytest.mark.django_db(transaction=True)


def run(line, *more):
    return CliRunner().invoke(main, [*line.split(), *map(str, more)])


def test_a_project_takes_its_schema_from_a_file_and_a_user_gathers_roles(tmp_path):
    ontology = {"event_types": {"Growth": {"Theme": []}}}
    (tmp_path / "ontology.json").write_text(json.dumps(ontology))
    assert run("project create genes --schema", tmp_path / "ontology.json").exit_code == 0
    assert "/reset/" in run("user add lead --project genes --role director").stdout
    token = run("user add Lead --project genes --role annotator --token").stdout
    api = Client(headers={"Authorization": f"Token {token.removesuffix(chr(10))}"})
    assert api.get("/api/projects/genes/").json()["roles"] == ["director", "annotator"]
    assert api.get("/api/projects/genes/schema/").json() == ontology
    assert run("project list").stdout == "genes\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("project create acl", "exists already"),
        ("project create a.b", "cannot name a project"),
        ("project create other --schema missing.json", "missing.json: No such file"),
        (
            "user add lead --project other --role director",
            "There is no project other. The projects are: acl.",
        ),
        ("user add a/b --project acl --role director", "cannot name an account"),
    ],
)
def test_a_failure_is_one_clear_message(line, message):
    run("project create acl")
    result = run(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr
