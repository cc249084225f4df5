"""The demo's abstracts, held against the schema and the published SciEvents statistics."""

import subprocess
import sys

import pytest

from extraction.events import SCIEVENTS, Argument, Event, link_targets, validate
from extraction.events.forms import is_inconsecutive, is_reversed, mentions, overlapped
from sciannot.demo.corpus import demo_documents, read_abstract

DOCUMENTS = demo_documents()
LABELLED = [document for document in DOCUMENTS if document.events]
EVENTS = [event for document in LABELLED for event in document.events]
ARGUMENTS = [argument for event in EVENTS for argument in event.arguments]
MENTIONS = mentions(EVENTS)


def about(published):
    return pytest.approx(published, rel=0.2)


def abstract(*lines):
    return read_abstract("sample", "\n".join(["A Title", "A Venue, 2024", "", *lines]))


def test_there_are_sixty_different_abstracts_and_the_first_forty_five_are_labelled():
    assert [bool(document.events) for document in DOCUMENTS] == [True] * 45 + [False] * 15
    for field in ("doc_id", "title", "text"):
        assert len({getattr(document, field) for document in DOCUMENTS}) == 60


def test_each_abstract_says_that_it_is_fictional_and_where_its_labels_come_from():
    provenances = [document.extra["provenance"] for document in DOCUMENTS]
    assert provenances == ["fictional, model-labelled"] * 45 + ["fictional"] * 15


def test_abstracts_have_an_ordinary_length():
    lengths = [len(document.tokens) for document in DOCUMENTS]
    assert min(lengths) >= 140
    assert max(lengths) <= 220
    assert sum(lengths) / 60 == pytest.approx(439_890 / 2_508, rel=0.05)


def test_every_annotation_could_be_submitted():
    problems = {d.doc_id: validate(d.events, SCIEVENTS, len(d.tokens), d) for d in LABELLED}
    assert {doc_id: found for doc_id, found in problems.items() if found} == {}


def test_labels_are_about_as_dense_as_the_published_ones():
    assert len(EVENTS) / 45 == about(24_381 / 2_508)
    assert len(ARGUMENTS) / 45 == about(56_411 / 2_508)
    covered = sum(len(set().union(*mentions(document.events))) for document in LABELLED)
    assert covered / sum(len(document.tokens) for document in LABELLED) == about(0.395)


def test_every_role_nugget_type_and_kind_of_link_is_used():
    used = {(event.type, a.role, a.nugget_type) for event in EVENTS for a in event.arguments}
    allowed = {
        (code, role, filler)
        for code, roles in SCIEVENTS.event_types.items()
        for role, fillers in roles.items()
        for filler in fillers
    }
    assert {slot[:2] for slot in used} == {slot[:2] for slot in allowed}
    assert {slot[2] for slot in used} == {slot[2] for slot in allowed}
    assert {slot for slot in allowed if slot[2].startswith("E-")} <= used


def test_complex_forms_come_at_about_the_published_rates():
    assert sum(map(is_inconsecutive, MENTIONS)) / len(MENTIONS) == about(0.031)
    assert sum(map(is_reversed, MENTIONS)) / len(MENTIONS) == about(0.010)
    shared = sub_events = 0
    for document in LABELLED:
        overlapping = overlapped(document.events, identical=True)
        shared += sum(nugget in overlapping for nugget in mentions(document.events))
        sub_events += len(set().union(*link_targets(document.events)) - {None})
    assert shared / len(MENTIONS) == about(0.337)
    assert sub_events / len(EVENTS) == about(0.256)


def test_nuggets_keep_the_boundaries_that_the_guidelines_ask_for():
    never_first = {"a", "an", "the", "our", "its", "their", "this", "these", "it", "they"}
    prepositions = {"by", "for", "from", "in", "of", "on", "to", "under", "with"}
    for document in LABELLED:
        for argument in (a for event in document.events for a in event.arguments):
            tokens = [document.tokens[offset] for offset in argument.offsets]
            assert tokens[0] not in never_first, (document.doc_id, tokens)
            assert tokens[0] not in prepositions or argument.nugget_type == "LIM", (document.doc_id, tokens)
            assert tokens[-1] not in {",", ".", "-", ")"}, (document.doc_id, tokens)


def test_every_purpose_is_linked_from_the_event_that_it_serves():
    for document in LABELLED:
        purposes = {index for index, event in enumerate(document.events) if event.type == "PUR"}
        assert purposes <= set().union(*link_targets(document.events)), document.doc_id


def test_reading_the_corpus_imports_neither_django_nor_spacy():
    program = (
        "import sys; from sciannot.demo.corpus import demo_documents;"
        "print(len(demo_documents()), sorted({'django', 'spacy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "60 []"


def test_phrases_are_found_by_sentence_and_by_match_and_keep_their_order():
    document = abstract(
        "Surge prediction (SP) matters.",
        "We test a test of real-time SP.",
        "  WKS test#1 | Content TAK test#2 | Target TAK real-time + Surge prediction@1",
    )
    assert (document.title, document.venue, document.year) == ("A Title", "A Venue", 2024)
    assert document.sentence_starts == [0, 7]
    assert document.events == (
        Event(
            "WKS", (8,), (Argument("Content", (10,), "TAK"), Argument("Target", (12, 13, 14, 0, 1), "TAK"))
        ),
    )


@pytest.mark.parametrize(("phrase", "matches"), [("test", 2), ("test#3", 2), ("tes", 0), ("we", 0)])
def test_a_phrase_that_is_absent_or_ambiguous_is_refused(phrase, matches):
    with pytest.raises(ValueError, match=f"sample, sentence 1: “{phrase}” has {matches} matches"):
        abstract("We test a test.", f"  WKS {phrase} | Researcher OG We")
