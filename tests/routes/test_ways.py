"""Pages lead somewhere, and say what to do next."""

import html
import re
from urllib.parse import urljoin

from sciannot.charts import score_charts
from sciannot.datasets.importing import store_documents
from sciannot.demo.project import load_demo
from sciannot.projects.members import add_roles
from tests.assist.cast import abstracts, add_version
from tests.jobs.worker import run_queued
from tests.workflow.samples import EVENTS, gold, inspect, labelled, plain, queue


def page(team, path=""):
    return team.director.browser().get(f"/projects/acl/{path}").text


def dead_links(browser, start):
    """How many kinds of link can be reached from `start`, and which fail. One of each kind is followed."""
    kinds, waiting, dead = set(), [start], []
    for url in waiting:
        answer = browser.get(url)
        if answer.status_code != 200:
            dead.append((url, answer.status_code))
            continue
        for href in re.findall(r'<a [^>]*href="([^"#]+)', answer.text):
            link = urljoin(url, html.unescape(href))
            kind = re.sub(r"\d+|=[^&]*", "", link)
            if link.startswith((start, "/assignments/")) and kind not in kinds:
                kinds.add(kind)
                waiting.append(link)
    return len(kinds), dead


def test_no_link_is_dead_in_a_new_project_or_a_busy_one(team):
    demo = load_demo()
    add_roles(demo, None, team.director.user, ["director"])
    for start in ("/projects/acl/", "/projects/demo/"):
        followed, dead = dead_links(team.director.browser(), start)
        assert (followed > 25, dead) == (True, [])


def test_a_models_documents_link_only_to_those_that_have_a_page(team):
    (own,) = team.add(abstracts(1))
    store_documents(team.project, abstracts(1, start=1), arrival="training")
    version = add_version(
        team, "any.zip", dev=list(team.project.documents.values_list("accepted", flat=True))
    )
    listed = page(team, f"models/{version.number}/documents/")
    assert re.findall(r'href="[^"]*/documents/(\d+)/"', listed) == [str(own.pk)]
    assert "For training only" in listed


def test_the_next_steps_are_ticked_off_until_the_first_release(team):
    def done():
        return re.findall(r'<li class="done"><a [^>]*>(\w+)', page(team))

    assert done() == ["Invite"]
    queue(team, 1, split="train")
    assert done() == ["Import", "Invite"]
    team.annotator.submit(team.annotator.take(), EVENTS)
    assert done() == ["Import", "Check", "Invite"]
    inspect(team)
    add_version(team, "any.zip")
    assert done() == ["Import", "Check", "Invite", "Annotate", "Train"]
    team.director.post("releases/", name="v1.0", licence="cc-by-4.0")
    run_queued()
    assert "Next steps" not in page(team)
    assert '>Release</a> <span class="muted free">v1.0<' in page(team, "export/")


def test_the_overview_says_when_candidates_lack_gold_or_a_decision(team):
    def obstacles():
        return re.findall(r'class="notice warn" id="([\w-]+)"', page(team))

    assert obstacles() == []
    team.configure(qualification_required=True, qualification_size=1)
    assert obstacles() == ["lacks-gold"]
    gold(team, 1)
    assert obstacles() == []
    assert "You begin on gold" in team.annotator.browser().get("/projects/acl/").text
    team.annotator.submit(team.annotator.take(), EVENTS)
    assert "annotator has finished a round on gold" in page(team)
    team.director.call("PATCH", f"members/{team.annotator.user.pk}/", {"standing": "qualified"})
    assert obstacles() == []


def test_an_empty_page_leads_to_what_fills_it(team):
    for path in ("documents/", "search/", "search/consistency/", "statistics/", "jobs/"):
        assert '"/projects/acl/import/">Import abstracts' in page(team, path), path


def test_search_and_the_log_name_states_and_documents_in_words(team):
    store_documents(team.project, [labelled("doc-0")])
    team.director.post("documents/set-aside/", documents=[team.project.documents.get().pk])
    assert ">Set aside</span>" in page(team, "search/?q=Tango")
    assert ">doc-0</a>" in page(team, "settings/log/")


def test_a_jobs_page_leads_back_to_where_it_was_started(team):
    job = team.director.post("imports/", text=plain("any").text)
    shown = team.director.browser().get(job["url"]).text
    assert '<a class="back" href="/projects/acl/import/">Import</a>' in shown
    assert re.findall(r'aria-current="page">(\w+)', shown) == ["Import"]


def test_a_director_is_told_when_invitations_would_open_only_on_the_server(team, settings):
    settings.PUBLIC_URL = "http://127.0.0.1:8000"
    assert "only on this computer" in page(team, "team/")
    settings.PUBLIC_URL = "http://annotate.example.org"
    assert "only on this computer" not in page(team, "team/")


def test_a_chart_spans_its_axes_and_leaves_out_missing_scores():
    rows = [(str(n), {"TC": tc, "TI": None, "AC": None, "AI": None}) for n, tc in enumerate([0, None, 100])]
    triggers, arguments = score_charts("week", rows)
    assert (triggers.lines, arguments.lines) == ([("TC", 100, [(44, 150), (480, 10)])], [])
    assert triggers.marks == [(44, "0"), (262, "1"), (480, "2")]
