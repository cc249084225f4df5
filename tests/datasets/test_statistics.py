import html
import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from msgspec import json as fast_json
from msgspec.structs import replace

from extraction.events import Argument, Event
from extraction.events.statistics import statistics_of
from extraction.formats.scievents import event_records
from sciannot.datasets.importing import store_documents
from sciannot.demo.corpus import demo_documents
from tests.datasets.helpers import PARSER, PLAIN, TAGGER, as_json, download
from tests.formats.test_annotations import annotations


def counted(records):
    """The statistics of SciEvents records, worked out the slow way and with none of the product's code."""
    events = [event for record in records for event in record["events"]]
    arguments = [argument for event in events for argument in event["arguments"]]
    forms, covered = Counter(), 0
    for record in records:
        own = record["events"]
        nuggets = [each["offsets"] for event in own for each in (event["trigger"], *event["arguments"])]
        covered += len({offset for nugget in nuggets for offset in nugget})
        for place, nugget in enumerate(nuggets):
            touching = [other for at, other in enumerate(nuggets) if at != place and set(other) & set(nugget)]
            forms["inconsecutive"] += nugget != list(range(nugget[0], nugget[0] + len(nugget)))
            forms["reversed"] += nugget != sorted(nugget)
            forms["overlapped"] += any(other != nugget for other in touching)
            forms["overlapped_or_identical"] += bool(touching)
        children = [
            place
            for event in own
            for argument in event["arguments"]
            for place, child in enumerate(own)
            if (argument.get("nugget_type"), argument["offsets"], argument.get("event_id"))
            == (f"E-{child['event_type']}", child["trigger"]["offsets"], child.get("id"))
        ]
        forms["sub_event"] += len(set(children))
        forms["sub_event_link"] += len(children)
    tokens = sum(len(record["document"]) for record in records)
    return {
        "documents": len(records),
        "sentences": sum(len(record["sentences"]) for record in records),
        "tokens": tokens,
        "events": len(events),
        "arguments": len(arguments),
        "tokens_per_event": tokens / len(events),
        "nugget_proportion": covered / tokens,
        "argument_tokens": sum(len(each["offsets"]) for each in arguments) / max(len(arguments), 1),
        "forms": {
            name: {
                "instances": count,
                "proportion": count / (len(events) + len(arguments) * ("sub" not in name)),
            }
            for name, count in forms.items()
        },
        "event_types": Counter(event["event_type"] for event in events),
        "roles": Counter(each["argument_type"] for each in arguments),
        "nugget_types": Counter(each["nugget_type"] for each in arguments if "nugget_type" in each),
        "trigger_lengths": Counter(str(len(event["trigger"]["offsets"])) for event in events),
        "argument_lengths": Counter(str(len(each["offsets"])) for each in arguments),
    }


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(annotations())
def test_the_library_equals_an_independent_count(document):
    assert json.loads(fast_json.encode(statistics_of([document]))) == counted(json.loads(as_json(document)))


def test_the_project_equals_an_independent_count_under_each_filter(team):
    labelled = [document for document in demo_documents() if document.events]
    store_documents(team.project, demo_documents())
    splits = dict(team.project.documents.values_list("doc_id", "split"))
    year = labelled[0].year
    for query, chosen in [
        ({}, labelled),
        ({"state": "any"}, demo_documents()),
        ({"split": "dev"}, [each for each in labelled if splits[each.doc_id] == "dev"]),
        ({"year": year}, [each for each in labelled if each.year == year]),
    ]:
        assert team.director.get("statistics/", **query) == counted(json.loads(as_json(*chosen)))


def test_statistics_follow_work_through_submission_acceptance_and_reopening(team):
    def events(**query):
        return team.director.get("statistics/", **query)["events"]

    store_documents(team.project, [replace(TAGGER, events=())])
    records = event_records(TAGGER.events, TAGGER.tokens)
    team.annotator.submit(team.annotator.take(), records)
    assert (events(), events(state="submitted"), events(state="any", annotator="annotator")) == (0, 2, 2)
    team.inspector.submit(team.inspector.take("inspect"), records[:1])
    assert (events(), events(annotator="annotator"), events(annotator="second")) == (1, 1, 0)
    team.director.post("search/reopen/", trigger="present", note="Again.")
    assert (events(), events(state="any")) == (0, 0)


def test_every_bar_and_form_leads_to_as_many_examples_as_it_counts(team):
    store_documents(team.project, [PARSER, TAGGER, PLAIN])
    page = team.director.browser().get("/projects/acl/statistics/").text
    links = re.findall(r'<a href="(/projects/acl/search/\?[^"]+)">.*?class="num">(\d+)<', page, re.DOTALL)
    assert len(links) == 6 + 3 + 5 + 5 + 1 + 4
    for url, count in links:
        assert team.director.get(f"/api{html.unescape(url)}")["total"] == int(count), url
    assert "439,890" in page


def test_downloads_keep_names_as_text(team):
    name = "=A_1 & $x$ <b>"
    store_documents(team.project, [replace(PLAIN, events=(Event(name, (1,), (Argument("Role", (0,)),)),))])
    csv, latex, svg = (
        download(team, "statistics/download/", table="event_types", file=kind).decode("utf-8-sig")
        for kind in ("csv", "tex", "svg")
    )
    assert csv.splitlines() == ["Event type,Instances,Proportion", f"'{name},1,1.0"]
    assert r"=A\_1 \& \$x\$ \ensuremath{<}b\ensuremath{>} & 1 & 1.000 \\" in latex
    assert name in ElementTree.fromstring(svg).itertext()


@pytest.mark.parametrize("query", [{"state": "staged"}, {"split": "all"}, {"year": "x"}, {"table": "x"}])
def test_a_wrong_filter_is_refused(team, query):
    assert next(iter(query)) in team.director.refused("GET", "statistics/download/", **query)
