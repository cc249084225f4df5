"""Suggestions, completions, guidelines, examples, questions and skipping."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from extraction.events import Argument, Event
from sciannot.corpus.models import Document
from sciannot.workflow import hooks
from sciannot.workflow.models import Case
from tests.editor.desk import SHORT
from tests.editor.driver import content

PROPOSE, READ, OUTPERFORM = SHORT.events
WE, PARSER, GOAL = PROPOSE.arguments
WRONG = Event("ITT", (9,), (Argument("Target", (15,), "DST"),))
UNSEEN = Event("WKS", (14,), (Argument("Dataset", (15,), "DST"),))


def test_suggestions_are_accepted_edited_rejected_or_left_out(desk):
    desk.team.configure(inspection_rate=0)
    editor = desk.suggested(SHORT, [*SHORT.events, WRONG, UNSEEN])
    expect(editor.page.locator(".event.suggested")).to_have_count(5)
    expect(editor.page.locator(".focused .badge")).to_have_text("suggested 75%")
    assert desk.draft(editor) == []
    editor.press("Enter", "Enter", "Delete", ".", "m", "Enter")
    expect(editor.page.locator(".focused.suggested")).to_have_attribute("data-type", "WKS")
    editor.saved()
    editor.page.reload()
    expect(editor.page.locator(".event.suggested")).to_have_attribute("data-type", "WKS")
    editor.press("Control+Enter")
    expect(editor.page.locator("#picker")).to_contain_text("1 undecided suggestion will be left out.")
    editor.press("Enter")
    expect(editor.page.locator("#finished")).to_be_visible()
    first, *rest = OUTPERFORM.arguments
    edited = replace(OUTPERFORM, arguments=(replace(first, nugget_type="MOD"), *rest))
    assert [content(record["events"]) for record in desk.export()] == [content([PROPOSE, READ, edited])]


def test_a_sub_event_is_offered_before_its_parent_and_stays_out_once_rejected(desk):
    editor = desk.suggested(SHORT, [PROPOSE, READ])
    editor.press("Delete", "Enter")
    assert desk.draft(editor) == content([replace(PROPOSE, arguments=(WE, PARSER))])
    editor.press("Control+z", "Control+z", "[")
    editor.page.get_by_role("button", name="Accept with its sub-events").click()
    assert desk.draft(editor) == content([PROPOSE, READ])


def test_completions_are_each_one_key_away(desk, monkeypatch):
    """The model's answer is fixed here; the tests of pre-annotation use a trained one."""
    monkeypatch.setattr(hooks, "completions_ready", lambda project: True)
    candidates = [
        {"argument_type": a.role, "offsets": a.offsets, "nugget_type": a.nugget_type, "confidence": 0.5}
        for a in PROPOSE.arguments
    ]
    answer = {"event_types": [{"type": "PRP", "confidence": 0.9}], "arguments": {"PRP": candidates}}
    desk.context.route("**/completions/", lambda route: route.fulfill(json=answer))
    desk.queue(SHORT, split=Document.Split.TRAIN)
    editor = desk.open()
    editor.word(1).click()
    expect(editor.page.locator("[data-command=likely]")).to_contain_text("Propose 90%")
    editor.press(";")
    expect(editor.page.locator(".completion")).to_have_count(3)
    editor.press("1", "2", "3")
    assert desk.draft(editor) == content([PROPOSE, replace(READ, arguments=())])


def test_guidelines_open_at_the_type_or_role_in_focus(desk):
    editor = desk.drafted()
    before = editor.word(15).bounding_box()
    editor.press("[", "Shift+G")
    editor.page.get_by_role("button", name="Full").click()
    expect(editor.page.locator('[data-topic="CMP"]')).to_be_in_viewport()
    editor.press("]", "2")
    expect(editor.page.locator('[data-topic="PRP.Content"]')).to_be_in_viewport()
    assert editor.word(15).bounding_box() == before


def test_examples_come_from_accepted_work_but_not_from_gold(desk):
    desk.team.add([replace(SHORT, doc_id="accepted", events=(OUTPERFORM,))])
    desk.team.add([replace(SHORT, doc_id="gold", events=(replace(READ, trigger=(11,)),))], gold=True)
    editor = desk.drafted(SHORT.from_text("new", "Ours outperforms it.", ["Ours outperforms it."]))
    editor.word(1).click()
    editor.press("Shift+H")
    expect(editor.page.locator(".example small")).to_have_text(["CMP · trigger"])
    editor.press("c", "2")
    expect(editor.page.locator(".example mark")).to_have_text(["strong baselines"])


@pytest.mark.usefixtures("interception")
def test_a_question_is_pinned_to_words_and_kept_if_it_cannot_be_sent(desk):
    editor = desk.drafted()
    editor.page.route("**/questions/", lambda route: route.abort(), times=1)
    editor.select([7, 8])
    editor.answer("Shift+Q", "Is this a dataset?")
    expect(editor.page.locator("#message")).to_contain_text("was not sent")
    editor.press("Enter")
    expect(editor.page.locator(".item[data-kind=question] .head")).to_have_text(
        "“old recipes”Is this a dataset?"
    )
    assert Case.objects.values_list("text", "offsets").get() == ("Is this a dataset?", [7, 8])


def test_a_document_is_skipped_with_a_reason(desk, demo):
    desk.queue(SHORT, demo[0])
    editor = desk.open()
    editor.answer("Shift+S", "Not an abstract")
    expect(editor.page.locator("#editor")).to_have_attribute("data-doc", demo[0].doc_id)
    assert Case.objects.values_list("kind", "text").get() == ("skip", "Not an abstract")


def test_a_suggested_parent_follows_its_sub_event_as_it_is_edited(desk):
    editor = desk.suggested(SHORT, [PROPOSE, READ])
    editor.press(".", "(")
    expect(editor.page.locator(".focused .filler.held")).to_have_text("read old recipes DST")
    editor.press("Escape", "(", "Enter")
    expect(editor.page.locator(".focused.suggested .link .phrase")).to_have_text("to read")
    editor.press("Control+z", "Control+z")
    editor.select([6])
    editor.press("u")
    expect(editor.page.locator(".focused.depth-1:not(.suggested)")).to_have_attribute("data-type", "PUR")


def test_an_edited_argument_loses_the_models_confidence(desk):
    editor = desk.suggested(SHORT, [replace(READ, arguments=(replace(READ.arguments[0], confidence=0.5),))])
    editor.press(".")
    expect(editor.page.locator(".filler.held")).to_have_text("old recipes DST 50%")
    editor.press(")")
    expect(editor.page.locator(".filler.held")).to_have_text("recipes DST")


def test_a_question_outlives_a_stray_click_and_need_not_be_about_words(desk, blank):
    blank.press("Shift+Q")
    blank.page.keyboard.insert_text("Is this")
    blank.word(7).click()
    blank.press("Escape")
    blank.answer("Shift+Q", " in scope?")
    blank.page.get_by_role("button", name="Is this in scope?").click()
    blank.press("ArrowRight", "p", "Shift+Q")
    expect(blank.page.locator("#answer")).to_have_value("")
    assert desk.draft(blank) == content([Event("PRP", (8,))])
