"""Generated requests to every route never get a server error. SCIANNOT_FUZZ multiplies their number."""

import copy
import json
import os
import random
import re
from contextlib import contextmanager
from itertools import product

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.urls import resolve, reverse
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from extraction.events import SCIEVENTS
from tests.deployment.test_fuzzed_files import damaged_value
from tests.routes.test_matrix import PARTS, ROUTES, furnished
from tests.team import Team
from tests.workflow.samples import EVENTS, queue

EXAMPLES = 30 * int(os.environ.get("SCIANNOT_FUZZ", 1))
ODD_VALUES = ["", "0", "-1", "9" * 30, "1e400", "nan", "\0", "'\"<%_\\*", "𝑥 é", "0001-01-01", "9999-12-31"]


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        team = Team()
        yield team, furnished(team), team.director.get("/api/schema/")
        transaction.set_rollback(True)


@pytest.fixture
def application():
    """The WSGI application, kept from closing the test's transaction, as by Django's test client."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def real_parts(route, parts):
    return {name: parts[route.parts.get(name, name)] for name in PARTS[route.name]}


def caller(team, route):
    return getattr(team, next((who for who in ("director", "annotator") if who in route.allowed), "director"))


@pytest.mark.django_db
def test_schemathesis_finds_no_server_error(world, application, subtests):
    team, parts, description = world
    routes = {(route.name, route.method): route for route in ROUTES}
    statuses = set()

    for found in schemathesis.openapi.from_dict(description).get_all_operations():
        operation = found.ok()
        route = routes[resolve(re.sub(r"\{\w+\}", "1", operation.path)).url_name, operation.method.upper()]
        token = caller(team, route).api.defaults["HTTP_AUTHORIZATION"]
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(st.just((route, token)), cases, st.integers(0, 7))
        def check(asker, case, stray):
            # Mostly real objects, or hardly a request would get past 404.
            real = real_parts(asker[0], parts)
            case.path_parameters = real if stray != 7 else case.path_parameters | {"slug": parts["slug"]}
            with undone():
                response = case.call(app=application, headers={"Authorization": asker[1]})
            statuses.add(response.status_code)
            no_worker = response.status_code == 503 and "worker" in response.text
            assert response.status_code < 500 or no_worker, (case.query, case.body)

        with subtests.test(operation.label):
            check()
    assert statuses >= {200, 201, 202, 204, 400, 404, 409}


def sound_calls(team, parts):
    """Calls that succeed, with bodies that are too particular to be generated."""
    work, me = f"/api/assignments/{parts['assignment_id']}/", team.annotator.user.pk
    events = [each | {"id": f"e{number}"} for number, each in enumerate(EVENTS)]
    draft = {
        "version": 0,
        "events": events,
        "comments": [{"text": "Why?", "event": "e0", "role": "Content", "offsets": [2]}],
        "disputes": [{"key": "a", "text": "No."}],
        **{name: ["e1"] for name in ("rejected", "completed", "minor")},
        "active_seconds": 3,
    }
    queued = [row.pk for row in queue(team, 2)]
    rates = [{"kind": "annotation", "unit": "hour", "amount": "1.50"}]
    return [
        (team.annotator, "PUT", work + "draft/", draft),
        (team.annotator, "POST", work + "check/", {"events": events}),
        (team.annotator, "POST", work + "questions/", {"text": "Which?", "offsets": [1, 2]}),
        (team.director, "POST", "documents/assign/", {"to": me, "documents": queued}),
        (team.director, "POST", "documents/reassign/", {"holder": me, "to": team.second.user.pk}),
        (team.director, "POST", "rounds/", {"people": [me, team.second.user.pk], "documents": queued}),
        (team.director, "PUT", reverse("api_rates", args=["acl"]), {"rates": rates}),
        (
            team.director,
            "POST",
            reverse("api_schema_preview", args=["acl"]),
            {"ontology": SCIEVENTS.to_ontology()},
        ),
        (team.director, "PATCH", "settings/", team.director.get("settings/")),
    ]


@pytest.mark.django_db
def test_a_sound_body_with_one_odd_value_gets_no_server_error_then_or_later(world, subtests):
    team, parts, _ = world
    work, draw = f"/api/assignments/{parts['assignment_id']}/", random.Random(0)
    for person, method, path, body in sound_calls(team, parts):
        with subtests.test(path):
            with undone():
                person.call(method, path, body)
            for _ in range(4 * EXAMPLES):
                odd = damaged_value(draw, copy.deepcopy(body))
                with undone():
                    answers = [person.request(method, path, json.dumps(odd))]
                    if answers[0].status_code < 300:
                        answers += [
                            team.annotator.request("GET", work),
                            team.annotator.request("POST", work + "submit/", {"version": 1}),
                            team.inspector.request("POST", "next/", {"task": "inspect"}),
                            team.director.request("GET", "pay/"),
                        ]
                assert max(answer.status_code for answer in answers) < 500, odd


@pytest.mark.django_db
def test_odd_addresses_get_no_server_error(world, subtests):
    """Each page and GET call, with odd values in its path and in each field of its query."""
    team, parts, description = world
    described = {
        resolve(re.sub(r"\{\w+\}", "1", path)).url_name: methods.get("get", {}).get("parameters", [])
        for path, methods in description["paths"].items()
    }
    for route in (route for route in ROUTES if route.method == "GET" and PARTS[route.name]):
        browser, real = caller(team, route).browser(), real_parts(route, parts)
        url = reverse(route.name, kwargs=real)
        with subtests.test(url):
            page = browser.get(url, route.body)
            fields = {each["name"] for each in described.get(route.name, []) if each["in"] == "query"}
            if not url.startswith(("/api/", "/editor/")):
                fields |= {*route.body, *re.findall(r'(?:[?&;]|<select[^>]* name=")(\w+)[="]', page.text)}
            for field, value in product(sorted(fields), ODD_VALUES):
                with undone():
                    assert browser.get(url, route.body | {field: value}).status_code < 500, (field, value)
            for part in (part for part in real if isinstance(real[part], int)):
                assert browser.get(reverse(route.name, kwargs=real | {part: 10**30})).status_code == 404
