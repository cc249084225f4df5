"""The diff, the merge and the scores."""

import random
from collections import Counter

import pytest
from hypothesis import given
from msgspec.structs import replace

from extraction.events import Argument, Event, diff, link_targets, score
from extraction.events.agreement import confusions, kappa
from extraction.events.merge import merge
from extraction.events.scores import tuples
from sciannot.demo.corpus import demo_documents
from tests.events.strategies import annotations
from tests.workflow.damage import damage

PURPOSE = Event("PUR", (4,), (Argument("Aim", (5, 6), "WEA"),))
PROPOSAL = Event("PRP", (1,), (Argument("Content", (2,), "APP"), Argument("Target", (4,), "E-PUR")))


def kinds(before, after):
    return [conflict.kind for conflict in diff(before, after)]


def test_a_missing_event_counts_once_with_its_arguments_and_the_links_to_it():
    alone = replace(PROPOSAL, arguments=PROPOSAL.arguments[:1])
    assert kinds([alone], [PROPOSAL, PURPOSE]) == ["missing_event"]
    assert kinds([PROPOSAL, PURPOSE], [alone]) == ["extra_event"]


@pytest.mark.parametrize("trigger", [(3,), (3, 4), (5,)])
def test_a_trigger_one_token_off_is_one_conflict_and_no_cascade(trigger):
    parent = replace(PROPOSAL, arguments=(PROPOSAL.arguments[0], Argument("Target", trigger, "E-PUR")))
    assert kinds([parent, replace(PURPOSE, trigger=trigger)], [PROPOSAL, PURPOSE]) == ["trigger_span"]


def test_the_order_of_a_nuggets_tokens_matters():
    assert kinds([replace(PURPOSE, arguments=(Argument("Aim", (6, 5), "WEA"),))], [PURPOSE]) == [
        "argument_span"
    ]


def test_planted_mistakes_are_found_one_for_one():
    seeded = random.Random(1)
    for document in [document for document in demo_documents() if document.events] * 10:
        damaged, planted = damage(document.events, len(document.tokens), 5, seeded)
        assert Counter(kinds(damaged, document.events)) == planted, document.doc_id


@given(annotations())
def test_an_annotation_in_another_order_is_the_same(events):
    shuffled = [replace(event, arguments=event.arguments[::-1]) for event in reversed(events)]
    assert diff(events, shuffled) == []
    assert merge([events, shuffled]) == (events, [])
    assert all(
        counts.correct == counts.gold == counts.predicted for counts in score([events], [shuffled]).values()
    )


@given(annotations(), annotations())
def test_annotations_that_score_differently_have_conflicts_with_keys_of_their_own(before, after):
    conflicts = diff(before, after)
    assert conflicts or tuples(before) == tuples(after)
    assert len({conflict.key for conflict in conflicts}) == len(conflicts)


@given(annotations(), annotations(), annotations())
def test_taking_one_side_of_every_choice_gives_that_version(first, second, third):
    agreed, choices = merge([first, second, third])
    for column, version in enumerate([first, second, third]):
        taken = [*agreed, *filter(None, (choice.options[column] for choice in choices))]
        assert (len(taken), tuples(taken)) == (len(version), tuples(version))
    links = zip(
        (a for e in agreed for a in e.arguments),
        (t for row in link_targets(agreed) for t in row),
        strict=True,
    )
    assert all(target is not None for argument, target in links if argument.linked_type)


def test_the_papers_table_19():
    a, b, c, d = (0,), (1,), (2,), (3,)
    found = tuples(
        [Event("M", a, (Argument("BT", b), Argument("CT", c))), Event("N", c, (Argument("DT", d),))]
    )
    assert found == {
        "TI": {(a,), (c,)},
        "TC": {(a, "M"), (c, "N")},
        "AI": {(a, "M", b), (a, "M", c), (c, "N", d)},
        "AC": {(a, "M", b, "BT"), (a, "M", c, "CT"), (c, "N", d, "DT")},
        "EC": {(a, "M", c, "CT")},
        "EC-typed": {(a, "M", c, "CT", "N")},
    }


def test_kappa_of_a_textbook_table():
    cells = {("y", "y"): 20, ("y", "n"): 5, ("n", "y"): 10, ("n", "n"): 15, ("y", ""): 99}
    assert kappa(cells) == pytest.approx(0.4)
    assert kappa({("y", "y"): 3}) is kappa({}) is None


def test_confusions_name_both_sides_labels():
    other = Event("WKS", (1,), (Argument("Target", (2,), "MOD"),))
    assert confusions([PROPOSAL, PURPOSE], [other]) == {
        ("event_type", "PRP", "WKS"): 1,
        ("event_type", "PUR", ""): 1,
        ("role", "Content", "Target"): 1,
        ("role", "Target", ""): 1,
        ("nugget_type", "APP", "MOD"): 1,
    }
