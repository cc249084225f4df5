"""With markup in every text that a person can write, each page still shows it as text."""

import re

import pytest
from django.apps import apps
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.urls import reverse
from msgspec.structs import replace

from extraction.events import SCIEVENTS, Argument, Document, Event
from tests.jobs.worker import run_queued
from tests.routes.test_matrix import PARTS, ROUTES, furnished
from tests.team import Team
from tests.workflow.samples import EVENTS, damaged, event, inspect, queue

MARKUP = "\"'></script></textarea><blink>"
WRITTEN = {
    "accounts.User": ["username"],
    "accounts.Token": ["name"],
    "schemas.SchemaVersion": ["note"],
    "schemas.Guidelines": ["brief", "full"],
    "projects.Project": ["name"],
    "projects.Invitation": ["note"],
    "projects.AuditEntry": ["detail"],
    "jobs.Job": ["message", "error"],
    "corpus.Source": ["name"],
    "corpus.Document": ["doc_id", "note", "title"],
    "workflow.Case": ["text", "words", "answer"],
    "datasets.Release": ["licence"],
}


def marked_team():
    """A project whose schema, words and comments hold markup, with work in several states."""
    types = SCIEVENTS.event_types | {MARKUP: {MARKUP: (MARKUP,)}}
    team = Team(schema=replace(SCIEVENTS, event_types=types, nugget_types=(*SCIEVENTS.nugget_types, MARKUP)))
    events = (Event(MARKUP, (0,), (Argument(MARKUP, (1,), MARKUP),)),)
    words = [MARKUP, MARKUP, "p", "<", "0.05"]
    team.add(
        [Document.from_tokens("marked", words, sentences=[" ".join(words)], events=events, venue=MARKUP)]
    )
    for submitted in (damaged(1), [event(MARKUP, [0], (MARKUP, MARKUP, [1]))]):
        queue(team, 1)
        team.annotator.submit(team.annotator.take(), submitted)
        inspect(team, EVENTS)
    team.director.post("imports/", text='[{"<blink>": [1], "abstract": "<blink>"}]', preview=True)
    run_queued()
    return team


@pytest.mark.django_db
def test_no_page_holds_the_markup_itself():
    team = marked_team()
    parts, project = furnished(team), team.project
    for label, fields in WRITTEN.items():
        apps.get_model(label).objects.update(**{name: Concat(F(name), Value(MARKUP)) for name in fields})
    every = {
        "document_id": project.documents.values_list("pk", flat=True),
        "assignment_id": project.assignments.values_list("pk", flat=True),
        "job_id": project.jobs.values_list("pk", flat=True),
        "user_id": project.members.values_list("user", flat=True),
    }
    asked = dict.fromkeys(("q", "trigger", "event_type", "role", "row", "column", "next"), MARKUP)
    browsers = [team.person("ada", is_superuser=True).browser(), team.annotator.browser()]
    showing = set()
    for route in (route for route in ROUTES if route.method == "GET"):
        real = {name: parts[route.parts.get(name, name)] for name in PARTS[route.name]}
        for chosen in [real, *(real | {name: pk} for name in real for pk in every.get(name, []))]:
            url = reverse(route.name, kwargs=chosen)
            for response in (each.get(url, query) for each in browsers for query in (route.body, asked)):
                assert response.status_code != 500, url
                if download := response.get("Content-Disposition"):
                    assert re.fullmatch(r'\w+; filename="(\\.|[^"\\])*"', download), url
                assert response["X-Content-Type-Options"] == "nosniff"
                if "html" in response.get("Content-Type", ""):
                    assert "<blink" not in response.text, url
                    assert "default-src 'self'" in response["Content-Security-Policy"]
                    showing |= {route.name} if "&lt;blink&gt;" in response.text else set()
    assert showing >= {
        "accounts",
        "document",
        "inbox",
        "job",
        "log",
        "schema",
        "search",
        "statistics",
        "team",
    }
