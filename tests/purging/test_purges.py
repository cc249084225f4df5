"""Only an administrator's typed confirmation deletes work."""

import io
from decimal import Decimal
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.urls import reverse

from sciannot.datasets.storage import save_file
from sciannot.demo.project import load_demo
from sciannot.jobs.models import Job
from sciannot.projects.setup import change_guidelines
from sciannot.purging.purges import purge_project
from sciannot.server.storage import stored_names
from sciannot.workflow.models import WorkKind
from sciannot.workflow.schema_change import apply_schema
from tests.routes.test_matrix import PARTS, ROUTES
from tests.team import Person
from tests.workflow.invariants import check_invariants
from tests.workflow.samples import EVENTS, gold, queue


@pytest.fixture
def ada(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return Person("ada", "demo", is_superuser=True)


def counts():
    models = (model for model in apps.get_models(include_auto_created=True) if model.__name__ != "User")
    return {model._meta.label: model._base_manager.count() for model in models}


def test_a_purged_project_leaves_nothing_and_takes_nothing_of_another(ada, team):
    gold(team, 2)
    kept = save_file(team.project, io.BytesIO(b"kept"))
    before = counts()
    project = load_demo()
    for text in ("one", "two"):
        change_guidelines(project, None, text, text)
    apply_schema(project, None, project.schema.schema)
    save_file(project, io.BytesIO(b"export"))
    default_storage.save(f"models/{project.pk}/a.zip", io.BytesIO(b"model"))
    for kind in WorkKind.values:
        project.rates.create(kind=kind, unit="document", amount=Decimal(2))
    worker = project.work.first().user_id
    ada.post("pay/statements/", user=worker, start="2000-01-01", end=str(project.work.first().day))

    assert ada.refused("POST", "purge/", confirm="demo") == "Archive the project first."
    ada.call("PATCH", "settings/", {"archived": True})
    assert ada.refused("POST", "purge/", confirm="Demo") == "Type demo to confirm. Nothing was deleted."
    assert "has not ended" in ada.refused("POST", "purge/", confirm="demo")
    assert project.documents.count() == 60
    Job.objects.update(state="cancelled")
    ada.post("purge/", confirm="demo")
    assert counts() == before
    assert list(stored_names()) == [kept]


def test_documents_in_every_state_can_be_purged_and_every_page_still_opens(ada):
    project, browser = load_demo(), ada.browser()
    worked = list(project.documents.exclude(assignments=None).exclude(state="set_aside"))
    assert {document.state for document in worked} >= {"accepted", "pilot", "returned", "adjudicating"}
    for document in worked:
        path = f"documents/{document.pk}/purge/"
        assert ada.refused("POST", path, confirm=document.doc_id) == "Set the document aside first."
        ada.post("documents/set-aside/", documents=[document.pk])
        assert "Nothing was deleted" in ada.refused("POST", path, confirm="yes")
        ada.post(path, confirm=document.doc_id)
    check_invariants(project, 60 - len(worked))
    assert project.audit.filter(action="purged a document").count() == len(worked)
    parts = {"slug": "demo", "number": 1, "model_number": 1}
    for route in ROUTES:
        if route.method == "GET" and {"slug"} <= set(PARTS[route.name]) <= set(parts):
            url = reverse(route.name, kwargs={name: parts[name] for name in PARTS[route.name]})
            assert browser.get(url, route.body).status_code < 500, url


def test_work_that_is_still_to_be_paid_is_not_purged(team):
    (document,) = queue(team, 1)
    team.annotator.submit(team.annotator.take(), EVENTS)
    team.project.rates.create(kind="annotation", unit="document", amount=Decimal(2))
    team.director.post("documents/set-aside/", documents=[document.pk])
    ada = team.person("ada", is_superuser=True)
    assert "on no statement" in ada.refused(
        "POST", f"documents/{document.pk}/purge/", confirm=document.doc_id
    )
    assert team.project.work.count() == 1


def test_a_purge_that_the_storage_cuts_short_can_be_finished(ada, monkeypatch):
    project = load_demo()
    save_file(project, io.BytesIO(b"export"))
    Job.objects.update(state="cancelled")
    ada.call("PATCH", "settings/", {"archived": True})
    with monkeypatch.context() as patch, pytest.raises(OSError, match="away"):
        patch.setattr(default_storage, "delete", Mock(side_effect=OSError("the storage is away")))
        purge_project(project, ada.user, "demo")
    ada.post("purge/", confirm="demo")
    assert list(stored_names()) == []
