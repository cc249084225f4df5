"""The Models pages read as much of a large project as of a small one."""

import pytest
from django.db import connection

from sciannot.assist import checking, material
from sciannot.assist.models import Opinion
from tests.assist.cast import abstracts
from tests.team import Team

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="it counts the steps that SQLite takes")


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(material, "MOST_COUNTED", 10)
    monkeypatch.setattr(material, "_SAMPLE", 5)
    monkeypatch.setattr(checking, "LISTED", 3)


def doubted(team, count, start=0):
    """Accepted documents, each riskier than the last."""
    rows = team.add(abstracts(count, start=start), split="train")
    Opinion.objects.bulk_create(
        Opinion(project=team.project, revision=row.accepted, risk=risk)
        for risk, row in enumerate(rows, start + 1)
    )
    return rows


def steps(team):
    """For each page, the turns of SQLite's loops. Each row that a query reads adds at least one."""
    browser, taken = team.director.browser(), {}
    for path in ("/projects/acl/models/", "/projects/acl/models/mistakes/"):
        # The first visit compiles the queries, which takes steps too.
        browser.get(path)
        turns = []
        connection.connection.set_progress_handler(lambda turns=turns: turns.append(1), 1)
        try:
            assert browser.get(path).status_code == 200
        finally:
            connection.connection.set_progress_handler(None, 1)
        taken[path] = len(turns)
    return taken


def assert_no_row_is_read(team, add):
    before = steps(team)
    added = len(add())
    assert {
        path: now - before[path] for path, now in steps(team).items() if now >= before[path] + added
    } == {}


@on_sqlite
@pytest.mark.usefixtures("small_limits")
def test_the_pages_do_not_read_the_accepted_documents_of_a_large_project(team):
    doubted(team, 11)
    assert_no_row_is_read(team, lambda: doubted(team, 100, start=11))


@on_sqlite
def test_the_pages_do_not_read_the_queue_or_another_projects_opinions(team):
    doubted(team, 11)
    assert_no_row_is_read(team, lambda: team.add(abstracts(100, labelled=False, start=11)))
    assert_no_row_is_read(team, lambda: doubted(Team("other"), 100, start=11))


@on_sqlite
def test_no_document_is_counted_while_a_run_or_a_cross_check_is_followed(team):
    team.add(abstracts(11), split="train")
    team.director.post("models/")
    team.director.post("mistakes/")
    assert_no_row_is_read(team, lambda: team.add(abstracts(100, start=11), split="train"))


@pytest.mark.usefixtures("small_limits")
def test_a_small_project_is_counted_and_a_large_one_is_told_what_is_known(team):
    def pages():
        browser = team.director.browser()
        return "".join(browser.get(f"/projects/acl/models/{path}").text for path in ("", "mistakes/"))

    team.add(abstracts(9), split="train")
    team.add(abstracts(1, start=9), split="test")
    small = pages()
    for text in ("On 8 documents, checked on 1 other.", "There are 9.", "9 documents have not been checked."):
        assert text in small
    [last] = team.add(abstracts(1, start=10), split="train")
    large = pages()
    for text in ("up to 20,000.", "There are 11 with test and gold.", "may not have been checked."):
        assert text in large
    assert material.estimate_training_tokens(team.project) == 11 * last.n_tokens


@pytest.mark.usefixtures("small_limits")
def test_the_list_of_mistakes_holds_the_riskiest_that_still_stand_and_the_next_moves_up(team):
    *rest, dismissed, reopened, corrected = doubted(team, 7)
    team.director.call("DELETE", f"mistakes/{dismissed.pk}/")
    team.director.post("documents/reopen/", documents=[reopened.pk])
    work = team.director.post(f"documents/{corrected.pk}/correct/")
    team.director.submit(team.director.read(work), [])
    assert [row["document"] for row in team.director.get("mistakes/")] == [row.pk for row in rest[:0:-1]]
    assert "the 3 most doubtful" in team.director.browser().get("/projects/acl/models/mistakes/").text
