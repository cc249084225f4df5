import json
import re

import pytest
from hypothesis import given

from extraction.errors import InputError
from extraction.events import (
    SCIEVENTS,
    Argument,
    Document,
    Event,
    Schema,
    explicit_links,
    implicit_links,
    link_targets,
    validate,
)
from extraction.events.renames import Renames
from tests.events.strategies import N_TOKENS, annotations


def test_scievents_has_the_papers_types_and_roles():
    roles = [fillers for roles in SCIEVENTS.event_types.values() for fillers in roles.values()]
    assert (len(SCIEVENTS.event_types), len(SCIEVENTS.nugget_types), len(roles)) == (10, 10, 47)
    for code, roles in SCIEVENTS.event_types.items():
        assert set(re.findall(r"\{(\w+)\}", SCIEVENTS.details.templates[code])) == set(roles)


def test_the_released_ontology_is_the_built_in_schema(shared_data):
    assert (
        Schema.from_ontology(json.loads((shared_data / "scievents" / "ontology.json").read_text()))
        is SCIEVENTS
    )


def test_a_schema_comes_back_from_its_ontology():
    assert Schema.from_ontology(json.loads(json.dumps(SCIEVENTS.to_ontology()))) == SCIEVENTS


@pytest.mark.parametrize(
    ("ontology", "message"),
    [
        ([], "not an ontology"),
        ({"event_types": {}}, "no event type"),
        ({"event_types": {"A": {"r": ["E-B"]}}}, "role r of A takes E-B"),
        ({"event_types": {"A": {}, "B": {}}, "sciannot": {"keys": {"A": "a", "B": "a"}}}, "share the key"),
    ],
)
def test_a_faulty_ontology_is_refused_with_the_cause(ontology, message):
    with pytest.raises(InputError, match=message):
        Schema.from_ontology(ontology)


@given(annotations())
def test_legal_annotations_pass_also_under_the_schema_taken_from_them(events):
    for schema in [SCIEVENTS, *([Schema.from_events(events)] if events else [])]:
        assert {problem.rule for problem in validate(events, schema, N_TOKENS)} <= {"duplicate_event"}


@given(annotations())
def test_links_keep_their_targets_without_ids_and_through_a_merge_of_types(events):
    merged = Renames({"PUR": "FAC", "CMP": "FAC"}).events(implicit_links(events))
    assert (
        link_targets(explicit_links(implicit_links(events))) == link_targets(merged) == link_targets(events)
    )


def test_merged_roles_hold_a_filler_once():
    event = Event("CMP", (1,), (Argument("Arg1", (2,), "APP"), Argument("Arg2", (2,), "APP")))
    (merged,) = Renames(roles={"CMP": {"Arg2": "Arg1"}}).events([event])
    assert merged.arguments == event.arguments[:1]


def test_an_event_that_is_its_own_cause_is_a_cycle():
    event = Event("FAC", (1,), (Argument("Reason", (1,), "E-FAC"),))
    (problem,) = validate([event], SCIEVENTS, 2, Document.from_text("d", "It helps", []))
    assert (problem.rule, problem.message) == (
        "cycle",
        "Event 1 (FAC on “helps”): it is a sub-event of itself",
    )
