"""The guidelines that ship for SciEvents agree with the schema."""

import re
from importlib.resources import files

from extraction.events import SCIEVENTS, validate
from sciannot.demo.corpus import read_abstract

BRIEF, FULL = (
    files("sciannot.schemas").joinpath("guidelines", name).read_text(encoding="utf-8")
    for name in ("brief.md", "full.md")
)


def test_both_have_a_heading_for_each_event_type():
    for text in (BRIEF, FULL):
        assert dict(re.findall(r"^## ([A-Z]+): (.+)", text, re.M)) == SCIEVENTS.details.names


def test_the_manual_has_a_heading_for_each_nugget_type():
    assert dict(re.findall(r"^### ([A-Z]+): (.+)", FULL, re.M)) == SCIEVENTS.details.nugget_names


def test_the_manual_lists_what_each_role_takes():
    sections = re.findall(r"^### ([A-Z]+)\.(\w+)\n\n.+ Takes (.+)\.$", FULL, re.M)
    assert {(code, role): set(fillers.split(", ")) for code, role, fillers in sections} == {
        (code, role): set(fillers)
        for code, roles in SCIEVENTS.event_types.items()
        for role, fillers in roles.items()
    }


def test_each_event_type_shows_examples_from_the_project():
    sections = re.findall(r"^## ([A-Z]+): [^#]+^\{\{examples (\w+)\}\}$", FULL, re.M)
    assert sorted(sections) == sorted((code, code) for code in SCIEVENTS.event_types)


def test_every_worked_example_quotes_its_sentence_and_obeys_the_schema():
    examples = re.findall(r"^> (.+)\n\n((?:- .+\n)+)", FULL, re.M)
    assert len(examples) == FULL.count("\n> ") > 10
    for sentence, events in examples:
        events = re.sub(r"→ (\w+) \*\*(.+?)\*\*", r"E-\1 \2", events)
        events = re.sub(r"- (\w+) \*\*(.+?)\*\*:", r"  \1 \2 |", events)
        events = re.sub(r"\*(.+?)\* \((\w+)\)", r"\2 \1", events).replace(";", " |")
        document = read_abstract(sentence, f"Title\nVenue, 2024\n\n{sentence}\n{events}")
        assert document.events
        assert validate(document.events, SCIEVENTS, len(document.tokens), document) == []
