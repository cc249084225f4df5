"""Inspection, returned work, gold and adjudication."""

import random

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from extraction.events import SCIEVENTS, Argument, Event, diff
from sciannot.workflow.models import Case, Review
from tests.editor.desk import SHORT, failing, records
from tests.editor.driver import content

PROPOSE, READ, OUTPERFORM = SHORT.events
WE, PARSER, GOAL = PROPOSE.arguments
# Three conflicts away from the short abstract's events: a nugget type, a span, and an event too many.
FLAWED = (
    replace(PROPOSE, arguments=(WE, replace(PARSER, nugget_type="MOD"), GOAL)),
    replace(READ, arguments=(Argument("Aim", (8,), "DST"),)),
    OUTPERFORM,
    Event("ITT", (14,), (Argument("Target", (15,), "DST"),)),
)


def corrected(desk):
    """The inspector's editor, after mending the three flaws."""
    desk.submitted(events=FLAWED)
    editor = desk.open(desk.team.inspector, "inspect")
    for count, keys in [
        ("1 conflict", "]..a"),
        ("2 conflicts", "].("),
        ("3 conflicts", ["]", "]", "Delete"]),
    ]:
        editor.press(*keys)
        expect(editor.page.locator("#conflict-count")).to_have_text(count)
    return editor


def returned(desk, document, flawed):
    """The annotator's editor on work that an inspector has corrected to the document's events."""
    desk.submitted(document, flawed)
    inspector = desk.team.inspector
    inspector.submit(inspector.take("inspect"), records(document), outcome="returned", reason="Look again.")
    return desk.open()


def test_an_inspector_corrects_comments_and_returns_and_the_annotator_applies(desk):
    inspector = corrected(desk)
    expect(inspector.page.locator("#submit")).to_contain_text("Return")
    inspector.press("Shift+N")
    expect(inspector.page.locator(".label.other")).to_have_text("was: Content MOD")
    inspector.answer("Shift+C", "A <b>whole</b> system")
    inspector.select([10])
    inspector.answer("Shift+C", "Resolve pronouns")
    inspector.submit()
    expect(inspector.page.locator("#previous")).to_contain_text("Returned with 3 conflicts")

    annotator = desk.open()
    expect(annotator.page.locator(".item[data-kind=comment]")).to_have_text(
        ["PRP “propose” · ContentA <b>whole</b> system", "“It”Resolve pronouns"]
    )
    expect(annotator.page.locator(".focused [data-role=Content] .remark")).to_have_text(
        "A <b>whole</b> system"
    )
    annotator.press("Enter", "Enter", "Enter")
    expect(annotator.page.locator(".item[data-status=applied]")).to_have_count(3)
    assert desk.draft(annotator) == content(SHORT.events)
    annotator.submit()

    again = desk.open(desk.team.inspector, "inspect")
    expect(again.page.locator(".item[data-kind=change]")).to_have_count(3)
    again.submit()
    assert [content(record["events"]) for record in desk.export()] == [content(SHORT.events)]


def test_a_minor_conflict_is_corrected_but_not_counted(desk):
    inspector = corrected(desk)
    inspector.press("Shift+N", "Shift+N", "Shift+B", "-")
    expect(inspector.page.locator(".item").first).to_have_attribute("data-status", "minor")
    expect(inspector.page.locator("#submit")).to_contain_text("Accept")
    inspector.submit()
    expect(inspector.page.locator("#previous")).to_contain_text("Accepted with 2 conflicts")
    annotator = desk.open(path=f"/assignments/{Review.objects.get().assignment_id}/")
    expect(annotator.page.locator(".item[data-kind=correction]")).to_have_count(3)
    annotator.press("]", "Delete", "w")
    expect(annotator.page.locator("#message")).to_have_text("This work is read-only.")
    expect(annotator.page.locator(".event")).to_have_count(4)


def test_an_inspector_overrides_the_outcome_with_a_reason(desk):
    inspector = corrected(desk)
    inspector.answer("Shift+V", "All three are slips")
    expect(inspector.page.locator("#previous")).to_contain_text("Accepted with 3 conflicts")
    assert Review.objects.values_list("outcome", "reason").get() == ("accepted", "All three are slips")


@pytest.mark.usefixtures("interception")
def test_no_outcome_is_promised_until_the_last_edit_is_counted(desk):
    inspector = corrected(desk)
    shown = inspector.page.locator("#conflict-count, #submit, #verdict")
    inspector.press("Control+z")
    expect(shown).to_contain_text(["2 conflicts", "Accept", "It will be accepted"])
    with failing(inspector, "**/check/"):
        inspector.press("Control+Shift+z", "Shift+V")
        expect(shown).to_contain_text(["Counting…", "Submit", "Counting the conflicts…"])
        expect(inspector.page.locator("#message")).to_contain_text("the outcome is not known yet")
    expect(shown).to_contain_text(["3 conflicts", "Return", "it goes back"])


def test_a_disputed_correction_reaches_a_director_who_settles_it(desk):
    annotator = returned(desk, SHORT, FLAWED)
    annotator.answer("Shift+D", "It is one part of a pipeline")
    annotator.press("Enter", "Enter")
    annotator.submit()
    director = desk.open(desk.team.director, "adjudicate")
    expect(director.page.locator(".item[data-kind=dispute]")).to_contain_text("It is one part of a pipeline")
    expect(director.page.locator(".versions .differs")).to_have_text(
        ["Content a new parser MOD", "Content a new parser APP"]
    )
    director.press("1")
    director.submit()
    assert [content(record["events"]) for record in desk.export()] == [content([FLAWED[0], READ, OUTPERFORM])]


def damaged(document, rng):
    """The document's events with mistakes of every kind, all legal."""
    linked = {
        argument.offsets for event in document.events for argument in event.arguments if argument.linked_type
    }
    events = [Event("FIN", (0,), (Argument("Finder", (1,), "OG"),))]
    for event in document.events:
        first, *rest = event.arguments
        fillers = [f for f in SCIEVENTS.event_types[event.type][first.role] if not f.startswith("E-")]
        roles = [
            r for r in SCIEVENTS.event_types[event.type] if SCIEVENTS.allows(event.type, r, first.nugget_type)
        ]
        versions = [[replace(event, arguments=(replace(first, role=rng.choice(roles)), *rest))]]
        if rest:
            versions.append([replace(event, arguments=tuple(rest))])
        if not first.linked_type:
            versions.append(
                [replace(event, arguments=(replace(first, nugget_type=rng.choice(fillers)), *rest))]
            )
            versions.append([replace(event, arguments=(replace(first, offsets=first.offsets[-1:]), *rest))])
        if event.trigger not in linked:
            versions += [[], [replace(event, trigger=(*event.trigger, event.trigger[-1] + 1))]]
            versions.append([Event("ITT", event.trigger, (Argument("Condition", (2,), "LIM"),))])
        events += rng.choice(versions)
    return events


def test_applying_every_correction_gives_the_inspectors_version(desk, demo):
    kinds = set()
    for seed, document in enumerate(demo[:6]):
        flawed = damaged(document, random.Random(seed))
        conflicts = diff(flawed, document.events)
        kinds.update(conflict.kind for conflict in conflicts)
        annotator = returned(desk, document, flawed)
        annotator.press(*["Enter"] * len(conflicts))
        stored = desk.stored(annotator)
        assert (content(stored["events"]), stored["parked"]) == (content(document.events), [])
        desk.team.annotator.submit(stored)
        desk.team.inspector.submit(desk.team.inspector.take("inspect"))
        annotator.page.close()
    assert len(kinds) == 9


def test_a_submission_is_withdrawn_until_an_inspector_has_it(desk, demo):
    editor = desk.drafted()
    desk.queue(demo[0])
    editor.submit()
    editor.press("Shift+W")
    expect(editor.page.locator("#editor")).to_have_attribute("data-doc", "short")
    editor.press("[", "Delete")
    editor.submit()
    assert content(desk.team.inspector.take("inspect")["events"]) == content([PROPOSE, READ])
    editor.click("withdraw")
    expect(editor.page.locator("#message")).to_contain_text("Not withdrawn. It is too late")
    expect(editor.page.locator("[data-command=withdraw]")).to_have_count(0)


def test_a_candidate_sees_the_gold_only_after_submitting(desk):
    desk.team.add([SHORT], gold=True)
    desk.team.configure(qualification_required=True, qualification_size=1)
    editor = desk.open()
    expect(editor.page.locator(".event, .item")).to_have_count(0)
    editor.enter([PROPOSE, READ])
    editor.submit()
    expect(editor.page.locator("#notice")).to_have_text("1 difference from gold.")
    editor.press("Shift+N")
    expect(editor.page.locator(".item .version")).to_contain_text("Arg2 strong baselines APP")
    editor.press("Control+Enter")
    expect(editor.page.locator("#finished")).to_be_visible()


def test_adjudication_takes_a_parent_with_its_sub_event(desk):
    desk.team.configure(double_share=100)
    desk.submitted(events=[OUTPERFORM, FLAWED[3]])
    desk.team.second.submit(desk.team.second.take(), records(SHORT))
    director = desk.open(desk.team.director, "adjudicate")
    expect(director.page.locator(".event")).to_have_count(1)
    expect(director.page.locator(".item[data-status=open]")).to_have_count(3)
    director.page.locator(".item .head", has_text="propose").click()
    director.press("2")
    expect(director.page.locator(".item[data-status=open]")).to_have_count(1)
    director.press("Control+Enter")
    expect(director.page.locator("#message")).to_contain_text("1 event")
    director.press("0")
    director.submit()
    assert [content(record["events"]) for record in desk.export()] == [content(SHORT.events)]
    assert Case.objects.get().settled_by == desk.team.director.user


def test_undo_goes_back_to_the_correction_that_it_undid(desk):
    annotator = returned(desk, SHORT, FLAWED)
    annotator.press("Enter", "Control+z")
    annotator.answer("Shift+D", "Right as it was")
    expect(annotator.page.locator(".item .badge")).to_have_text(["disputed", "open", "open"])
