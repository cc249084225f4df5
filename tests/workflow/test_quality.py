from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.campaign_pages import DIRECTOR_PAGES
from sciannot.workflow.models import Assignment
from tests.workflow.samples import EVENTS, damaged, event, gold, inspect, queue


def inspected(team, person, mistakes):
    person.submit(person.take(), damaged(mistakes))
    return inspect(team)


def test_each_annotator_has_their_acceptance_conflicts_and_time(team):
    queue(team, 3)
    work = team.annotator.take()
    Assignment.objects.update(touched_at=timezone.now() - timedelta(hours=1))
    team.annotator.save(work, [], active_seconds=1200)
    for mistakes in (1, 3, 0):
        inspected(team, team.annotator, mistakes)
    report = team.director.get("quality/")
    assert (report["inspections"], report["returned"], report["return_rate"]) == (3, 1, 33.33)
    assert report["annotators"][0] | {"user": 0} == {
        "user": 0,
        "name": "annotator",
        "removed": False,
        "documents": 2,
        "inspected": 2,
        "first_pass": 50,
        "conflicts_per_document": 2,
        "conflicts": {"nugget_type": 2, "argument_span": 1, "missing_argument": 1},
        "minor": 0,
        "gold_documents": 0,
        "gold": None,
        "minutes_per_document": 10,
    }


def test_the_weekly_review_gathers_the_most_frequent_conflicts(team):
    queue(team, 5)
    for mistakes in (1, 2, 1, 1):
        inspected(team, team.annotator, mistakes)
    review = team.director.get("weekly-review/")
    assert [
        (g["kind"], g["event_type"], g["role"], g["count"], len(g["examples"])) for g in review["frequent"]
    ] == [
        ("nugget_type", "PRP", "Content", 4, 3),
        ("argument_span", "PUR", "Aim", 1, 1),
    ]
    assert review["frequent"][1]["examples"][0]["doc_id"] == "doc-1"
    last_week = team.director.get("weekly-review/", week=timezone.localdate() - timedelta(days=7))
    assert (review["inspections"], last_week["inspections"], last_week["frequent"]) == (4, 0, [])


def test_agreement_kappa_and_the_documents_behind_a_confusion(team):
    team.configure(double_share=100)
    queue(team, 2)
    retyped = [
        event("WKS", [1], ("Researcher", "OG", [0]), ("Content", "APP", [2]), ("Target", "E-PUR", [4]))
    ]
    for person, versions in (
        (team.annotator, [EVENTS, EVENTS]),
        (team.second, [EVENTS, retyped + EVENTS[1:]]),
    ):
        for events in versions:
            person.submit(person.take(), events)
    report = team.director.get("agreement/")
    # Five of six types agree; chance gives (2 + 4 + 4) / 36.
    expected = {"TI": 100, "TC": 83.33, "AI": 78.57, "AC": 78.57, "EC": 50}
    assert report["overall"] == {"documents": 2, "scores": expected, "kappa": round((30 - 10) / (36 - 10), 4)}
    assert report["pairs"] == [report["overall"] | {"first": "annotator", "second": "second"}]
    assert report["weeks"][0]["kappa"] == report["overall"]["kappa"]

    assert team.director.get("confusion/", between="annotators") == {
        "labels": ["CMP", "PRP", "PUR", "WKS"],
        "counts": [[2, 0, 0, 0], [0, 1, 0, 1], [0, 0, 2, 0], [0, 1, 0, 0]],
    }
    behind = team.director.get(
        "confusion/documents/", between="annotators", level="role", row="Researcher", column="Proposer"
    )
    assert [row["doc_id"] for row in behind["results"]] == ["doc-1"]


def test_inspections_fill_a_matrix_of_corrections(team):
    queue(team, 2)
    inspected(team, team.annotator, 0)
    inspected(team, team.annotator, 3)
    assert team.director.get("confusion/", level="nugget_type") == {
        "labels": ["APP", "MOD"],
        "counts": [[0, 0], [1, 0]],
    }
    behind = team.director.get("confusion/documents/", level="role", column="Dataset")
    assert [row["doc_id"] for row in behind["results"]] == ["doc-1"]


def test_the_forecast_follows_the_teams_own_pace(team):
    gold(team, 5)
    queue(team, 10)
    assert team.director.get("progress/")["finish"] is None
    for _ in range(4):
        inspected(team, team.annotator, 0)
    team.project.documents.filter(doc_id="doc-5").update(accepted_at=timezone.now() - timedelta(days=1))
    progress = team.director.get("progress/")
    assert (progress["remaining"], progress["pace"]) == (6, 2)
    assert progress["finish"] == str(timezone.localdate() + timedelta(days=3))


def grow(team, step):
    """More of everything: people, inspections, returns, doubles, gold scores, cases and statements."""
    people = [team.person(f"worker-{step}-{number}", "annotator") for number in range(2)]
    gold(team, 2)
    queue(team, 3)
    team.director.post("rounds/", people=[person.user.pk for person in people], size=1)
    for person, mistakes in zip(people, (0, 4), strict=True):
        person.submit(person.take(), damaged(mistakes))
        work = person.take()
        person.post(f"/api/assignments/{work['id']}/questions/", text="Which?")
        inspected(team, person, mistakes)
    team.director.call("PATCH", f"members/{people[0].user.pk}/", {"standing": "coaching"})
    people[0].submit(people[0].take(), damaged(1))
    team.director.call(
        "PUT",
        "pay/rates/",
        {"rates": [{"kind": k, "unit": "hour", "amount": 1} for k in ("pilot", "annotation")]},
    )
    team.director.post("pay/statements/", user=people[1].user.pk, start="2000-01-01", end="2999-01-01")
    return people[0]


@pytest.mark.filterwarnings("error")
def test_directors_pages_make_no_more_queries_as_the_data_grows(team):
    browser = team.director.browser()
    parts = {"user": grow(team, 0).user.pk, "document": team.project.documents.get(doc_id="doc-3").pk}

    def count_queries():
        counts = {}
        for page in DIRECTOR_PAGES:
            with CaptureQueriesContext(connection) as queries:
                assert browser.get("/projects/acl/" + page.format(**parts)).status_code == 200, page
            counts[page] = len(queries)
        return counts

    small = count_queries()
    for step in (1, 2, 3):
        grow(team, step)
    assert count_queries() == small
