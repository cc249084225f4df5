"""What someone must not see makes no difference to anything that they can fetch.

Each scene is played twice, with two different secrets. Then every route that answers GET is asked for every
object there is, and every kind of export is made. The answers must be the same both times.
"""

import difflib
import io
import re
import zipfile
from itertools import product

import pytest
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.urls import reverse
from msgspec.structs import replace

from extraction.formats.scievents import events_from_records
from sciannot.projects.models import Project
from sciannot.workflow.suggestions import offer
from tests.jobs.worker import run_queued
from tests.routes.test_matrix import PARTS, ROUTES
from tests.team import Team
from tests.workflow.samples import EVENTS, event, plain, queue

SECRETS = [EVENTS, [event("WKS", [6], ("Content", "TAK", [13, 14]))]]
QUERIES = [
    {},
    {"state": "any", "q": "we"},
    {"state": "any", "event_type": "PRP"},
    {"offsets": "1"},
    {"event_type": "PRP", "role": "Content"},
]
# Times, the token against cross-site requests, and the names of stored files.
_CHANGING = re.compile(
    r"\d{4}-\d\d-\d\dT[\d:.]+|\b\d\d:\d\d\b|>(\w+\s\w+ ago|now)<|\b\w{64}\b|/[0-9a-f]{32}\b"
)


def with_events(doc_id, records):
    document = plain(doc_id)
    return replace(document, events=events_from_records(records, document.tokens))


def double_annotation(team, watcher, secret):
    team.configure(double_share=100)
    queue(team, 1)
    team.annotator.submit(team.annotator.take(), secret)
    watcher.take()


def double_annotation_not_yet_taken(team, watcher, secret):
    team.configure(double_share=100)
    queue(team, 1)
    team.annotator.submit(team.annotator.take(), secret)


def pilot_round(team, watcher, secret):
    (document,) = queue(team, 1)
    people = [person.user.pk for person in (team.annotator, team.second, watcher)]
    team.director.post("rounds/", people=people, documents=[document.pk])
    team.annotator.submit(team.annotator.take(), secret)
    team.second.submit(team.second.take(), EVENTS)


def qualification(team, watcher, secret):
    team.add([with_events("gold", secret)], gold=True)
    team.configure(qualification_required=True, qualification_size=1)
    watcher.take()


def gold_in_official_work(team, watcher, secret):
    team.add([with_events("gold", secret)], gold=True)
    queue(team, 1)
    team.configure(check_rate=100)
    taken = watcher.take()
    assert taken["document"]["doc_id"] == "gold"
    watcher.submit(taken, EVENTS)


def withheld_suggestions(team, watcher, secret):
    (document,) = queue(team, 1)
    events = [replace(each, id=f"s{n}") for n, each in enumerate(with_events("", secret[-1:]).events)]
    offer(team.project, [(document, events)], None)
    team.configure(double_share=100)
    watcher.take()


def text_of(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"\n".join(map(archive.read, archive.namelist()))
    return f"{response.status_code} {_CHANGING.sub('', content.decode(errors='replace'))}"


def everything(team, watcher):
    for format_ in ("scievents", "brat", "textee", "csv"):
        watcher.request("POST", "exports/", {"format": format_})
    run_queued()
    project, browser = team.project, watcher.browser()
    values = {
        "slug": [project.slug],
        "task": ["annotate", "inspect", "adjudicate"],
        "number": [1],
        "user_id": [team.annotator.user.pk, watcher.user.pk],
        "assignment_id": project.assignments.values_list("pk", flat=True),
        "document_id": project.documents.values_list("pk", flat=True),
        "job_id": project.jobs.values_list("pk", flat=True),
    }
    seen = {}
    for name in {route.name for route in ROUTES if route.method == "GET" and PARTS[route.name]}:
        for chosen in product(*(values.get(part, []) for part in PARTS[name])):
            url = reverse(name, args=chosen)
            for query in QUERIES if re.search("search|statistics|examples|consistency", name) else [{}]:
                seen[f"{url} {query}"] = text_of(browser.get(url, query))
    return seen


def differences(scene, roles):
    def play(secret):
        with connection.cursor() as cursor:
            # So that both plays get the same ids: PostgreSQL's sequences ignore a rollback.
            for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
                cursor.execute(statement)
        with transaction.atomic():
            team = Team()
            Project.objects.update(seed=1)
            watcher = team.person("watcher", *roles)
            scene(team, watcher, secret)
            seen = everything(team, watcher)
            transaction.set_rollback(True)
        return seen

    first, second = map(play, SECRETS)
    assert first.keys() == second.keys()
    return {
        url: [
            line[:300] for line in difflib.unified_diff(first[url].split("\n"), second[url].split("\n"), n=0)
        ]
        for url in first
        if first[url] != second[url]
    }


@pytest.mark.django_db
@pytest.mark.parametrize(
    "scene", [double_annotation, pilot_round, qualification, gold_in_official_work, withheld_suggestions]
)
def test_a_secret_changes_nothing_for_an_annotator_who_also_inspects(scene):
    assert differences(scene, ["annotator", "inspector"]) == {}


@pytest.mark.django_db
@pytest.mark.parametrize(
    "scene",
    [double_annotation, double_annotation_not_yet_taken, pilot_round, qualification, withheld_suggestions],
)
def test_blind_work_changes_nothing_for_a_director_who_annotates(scene):
    assert differences(scene, ["annotator", "inspector", "director"]) == {}


@pytest.mark.django_db
def test_the_comparison_notices_what_a_director_may_see():
    def finished_work(team, watcher, secret):
        team.add([with_events("accepted", secret)])

    found = " ".join(differences(finished_work, ["annotator", "director"]))
    assert "/file/" in found and "/statistics/" in found
