"""Every route, crossed with every role and with another project's objects."""

import pkgutil
from importlib import import_module
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from tests.routes.route import ANYONE, MEMBERS
from tests.team import Team

LISTS = [
    import_module(f"tests.routes.{module.name}")
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name != "route" and not module.name.startswith("test_")
]
ROUTES = [route for listing in LISTS for route in listing.ROUTES]


def patterns(resolver, outer=()):
    for pattern in resolver.url_patterns:
        parts = (*outer, *pattern.pattern.regex.groupindex)
        yield from patterns(pattern, parts) if isinstance(pattern, URLResolver) else [(pattern, parts)]


PATTERNS = [pattern for pattern, _ in patterns(get_resolver())]
PARTS = {pattern.name: parts for pattern, parts in patterns(get_resolver())}


def furnished(team):
    parts = {"slug": team.project.slug}
    for listing in LISTS:
        parts |= listing.furnish(team) if hasattr(listing, "furnish") else {}
    return parts


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        home, other = Team(), Team("other")
        people = {name: getattr(home, name) for name in ("director", "inspector", "annotator")}
        people["outsider"] = other.director
        people["administrator"] = home.person("administrator", is_superuser=True)
        people["removed"] = home.person("removed", "director", "inspector", "annotator")
        cookies = {name: person.browser().cookies for name, person in people.items()}
        home.director.call("DELETE", f"members/{people['removed'].user.pk}/")
        yield cookies, furnished(home), furnished(other)
        transaction.set_rollback(True)


def attempt(world, who, route, parts):
    """The answer, and whether the request wrote anything. Whatever it wrote is undone."""
    client = Client()
    client.cookies.load({key: value.value for key, value in world[0].get(who, {}).items()})
    url = reverse(route.name, kwargs={name: parts[route.parts.get(name, name)] for name in PARTS[route.name]})
    encoding = (
        {"content_type": "application/json"} if url.startswith("/api/") and route.method != "GET" else {}
    )
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, route.method.lower())(url, route.body, **encoding)
        wrote = any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)
        transaction.set_rollback(True)
    return response, wrote


def test_every_route_is_listed():
    assert len(PARTS) == len(PATTERNS), "each URL needs a name of its own"
    listed = {(route.name, route.method) for route in ROUTES}
    assert {name for name, _ in listed} == set(PARTS)
    for pattern in PATTERNS:
        for method in getattr(getattr(pattern.callback, "cls", None), "endpoints", ()):
            assert (pattern.name, method) in listed


@pytest.mark.django_db
@pytest.mark.parametrize("route", ROUTES, ids=lambda route: f"{route.method}-{route.name}")
def test_only_the_right_people_get_in(world, route):
    _, home, other = world
    in_project = set(route.allowed) <= set(MEMBERS) and route.allowed != ("administrator",)
    for who in ANYONE:
        response, wrote = attempt(world, who, route, home)
        status = response.status_code
        to_login = status == 302 and response.url.startswith("/login/?next=")
        if who in route.allowed:
            assert status not in (401, 403, 404, 405, 500) and not to_login, (who, status)
            assert not (wrote and route.method == "GET"), who
            continue
        assert not wrote, who
        if who == "anonymous":
            assert status == 401 or to_login, status
        elif who in ("outsider", "removed") and in_project:
            assert status == 404, (who, status)
        else:
            assert status in (403, 404), (who, status)

    foreign = other | {"slug": home["slug"]}
    keys = [route.parts.get(name, name) for name in PARTS[route.name]]
    if in_project and any(foreign[key] != home[key] for key in keys):
        for who in set(MEMBERS) - {"administrator"}:
            response, wrote = attempt(world, who, route, foreign)
            assert response.status_code in ((404,) if who in route.allowed else (403, 404)), who
            assert not wrote, who
