import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.events import MAX_EVENTS, SCIEVENTS, Argument, Event, Schema, score, validate
from extraction.exceeds.calibration import Decoding
from extraction.exceeds.decoding import MAX_BROKEN, MAX_FILLERS, decode, find_nuggets
from extraction.exceeds.grid import Chains, Grid
from extraction.exceeds.labels import Labels
from extraction.exceeds.selection import confident
from extraction.formats.scievents import read_documents, read_schema
from tests.exceeds.cast import DOCUMENTS, content

UNTYPED = Schema({"Harm": {"Drug": (), "Effect": ()}, "Cure": {"Drug": ()}})
LABELS = Labels(SCIEVENTS)


def through_grid(events, length, schema=SCIEVENTS):
    labels = Labels(schema)
    grid = Grid(events, labels, 0, length)
    return Decoding().select(Decoding().events(decode(grid.chains(), grid.links, labels)), schema)


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda document: document.doc_id)
def test_every_complex_form_comes_back_with_its_nugget_types(document):
    assert content(through_grid(document.events, len(document.tokens))) == content(document.events)


@pytest.mark.parametrize("corpus", ["cancer-genetics", "phee"])
def test_the_grid_loses_almost_nothing_of_a_real_corpus(shared_data, corpus):
    schema = read_schema(shared_data / corpus / "ontology.json")
    documents = read_documents(shared_data / corpus / "test.json")
    decoded = [through_grid(document.events, len(document.tokens), schema) for document in documents]
    assert score([document.events for document in documents], decoded)["AC"].f1 >= 99.5


@given(st.permutations(range(1, 9)), st.integers(1, 8))
def test_a_nugget_in_any_order_comes_back(order, length):
    events = [Event("Harm", (0,), (Argument("Drug", tuple(order[:length])),))]
    assert content(through_grid(events, 9, UNTYPED)) == content(events)


def test_two_events_on_one_trigger_keep_their_own_arguments():
    events = [Event("Harm", (0,), (Argument("Drug", (1,)),)), Event("Cure", (0,), (Argument("Drug", (2,)),))]
    assert content(through_grid(events, 3, UNTYPED)) == content(events)


def test_a_nugget_whose_chain_is_broken_is_discarded():
    length, cells, probabilities = Grid([Event("PRP", (0, 1, 2))], LABELS, 0, 3).chains()
    assert find_nuggets(Chains(length, cells, probabilities), LABELS).offsets == [(0, 1, 2)]
    kept = (cells != (1, 2)).any(axis=1)
    assert find_nuggets(Chains(length, cells[kept], probabilities[kept]), LABELS).offsets == []


def test_what_breaks_the_schema_is_not_decoded():
    good = Argument("Proposer", (0,), "OG")
    events = [
        Event("PRP", (1,), (good, Argument("Proposer", (2,), "DST"), Argument("Nothing", (3,), "OG"))),
        Event("Unknown", (4,), (good,)),
    ]
    assert content(through_grid(events, 5)) == content([Event("PRP", (1,), (good,))])


def test_an_argument_without_a_nugget_type_gets_one_that_its_role_takes():
    (event,) = through_grid([Event("PRP", (1,), (Argument("Proposer", (0,)),))], 2)
    assert event.arguments[0].nugget_type == "OG"


def test_a_window_holds_only_what_lies_within_it():
    grid = Grid(DOCUMENTS[0].events, LABELS, 5, 10)
    assert sorted(grid.nuggets().offsets) == [(1,), (2, 3)]


def assert_valid_and_bounded(chains, links, schema):
    labels = Labels(schema)
    assert len(find_nuggets(chains, labels).offsets) <= 4 * chains.length + MAX_BROKEN
    candidates = decode(chains, links, labels)
    assert len(candidates) <= 2 * chains.length
    assert all(len(candidate.fillers) <= MAX_FILLERS for candidate in candidates)
    events = confident(Decoding().events(candidates), schema, 0.05, 0.05)
    assert validate(events, schema, chains.length) == []
    return events


@settings(max_examples=60)
@given(
    st.integers(1, 16),
    st.sampled_from([1, 5, 40]),
    st.integers(0, 2**32),
    st.sampled_from([SCIEVENTS, UNTYPED]),
)
def test_any_grid_decodes_to_a_valid_annotation(length, sparseness, seed, schema):
    random, labels = np.random.default_rng(seed), Labels(schema)
    cells = np.argwhere(np.ones((length, length)))
    chains = Chains(length, cells, random.random((len(cells), labels.kinds + 2)) ** sparseness)
    assert_valid_and_bounded(chains, lambda pairs: random.random((len(pairs), len(labels.roles))), schema)


@pytest.mark.parametrize("broken", [0, 0.5, 1])
def test_a_full_grid_is_decoded_within_bounds(broken):
    cells = np.argwhere(np.ones((120, 120)))
    probabilities = np.ones((len(cells), LABELS.kinds + 2))
    probabilities[:, LABELS.broken] = broken
    assert_valid_and_bounded(
        Chains(120, cells, probabilities), lambda pairs: np.ones((len(pairs), len(LABELS.roles))), SCIEVENTS
    )


def link(to, confidence):
    return Argument("Condition", (to,), "E-MDS", confidence=confidence)


def test_the_weakest_link_of_a_cycle_goes():
    dataset = Argument("Dataset", (9,), "DST", confidence=0.9)
    events = [
        Event("MDS", (i,), (link((i + 1) % 3, 0.9 - i / 10), dataset), confidence=0.9) for i in range(3)
    ]
    assert [len(event.arguments) for event in confident(events, SCIEVENTS, 0.5, 0.5)] == [2, 2, 1]


def test_an_event_that_needs_an_argument_keeps_its_likeliest_or_goes_with_its_parents():
    weak = [Argument("Dataset", (i,), "DST", confidence=i / 100) for i in (8, 9)]
    events = [
        Event("MDS", (0,), tuple(weak), confidence=0.9),
        Event("MDS", (1,), (link(2, 0.9),), confidence=0.9),
        Event("MDS", (2,), (), confidence=0.9),
    ]
    assert confident(events, SCIEVENTS, 0.5, 0.5) == (Event("MDS", (0,), (weak[1],), confidence=0.9),)


def test_no_more_events_are_given_than_a_document_may_hold():
    events = [Event("Cure", (i,), confidence=1 - i / 1e4) for i in range(MAX_EVENTS + 5)]
    assert confident(events, UNTYPED, 0.5, 0.5) == tuple(events[:MAX_EVENTS])
