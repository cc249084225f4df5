import pytest

from sciannot.accounts.links import first_account_link
from sciannot.accounts.models import User
from sciannot.corpus.models import Document
from sciannot.demo.project import load_demo
from sciannot.projects.access import roles_of
from tests.team import Person

pytestmark = pytest.mark.django_db


def test_the_demo_has_work_in_every_state_and_the_first_account_can_take_any_part_in_it(client):
    project = load_demo()
    assert load_demo() == project
    assert project.documents.count() == 60
    assert set(project.documents.values_list("state", flat=True)) == set(Document.COUNTED)
    assert set(project.cases.filter(settled_at=None).values_list("kind", flat=True)) >= {
        "question",
        "skip",
        "dispute",
    }
    assert "model-labelled" in project.name
    assert all(
        user.username.startswith("scripted ") and not user.has_usable_password()
        for user in User.objects.all()
    )
    version = project.model_versions.get()
    assert (version.origin, version.job.state) == ("automatic", "queued")

    password = "correct-horse-battery"
    client.post(first_account_link(), {"username": "ada", "password1": password, "password2": password})
    assert roles_of(project, User.objects.get(username="ada")) == {"director", "inspector", "annotator"}
    for task in ("annotate", "inspect", "adjudicate"):
        taken = client.post("/api/projects/demo/next/", {"task": task}, "application/json").json()
        assert (taken["task"], taken["state"]) == (task, "open")


def test_the_demo_leaves_a_project_of_its_name_alone():
    ada = Person("ada", "demo", is_superuser=True)
    ada.post("/api/projects/", slug="demo", name="Ours")
    assert "another project is named demo" in ada.browser().post("/demo/", follow=True).text
    assert not Document.objects.exists()
