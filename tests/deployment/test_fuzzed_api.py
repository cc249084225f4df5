"""Generated requests to every API call never get a server error. SCIANNOT_FUZZ multiplies their number."""

import os
import re
from contextlib import contextmanager

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.routes.test_matrix import PARTS, ROUTES, furnished
from tests.team import Team

EXAMPLES = 10 * int(os.environ.get("SCIANNOT_FUZZ", 1))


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
