"""Each gesture, and what it leaves on the server."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from extraction.events import Argument, Document, Event
from tests.editor.desk import SHORT
from tests.editor.driver import MouseEditor, content

PROPOSE, READ, OUTPERFORM = SHORT.events
WE, PARSER, GOAL = PROPOSE.arguments


def having(event, *arguments):
    return replace(event, arguments=arguments)


def test_a_trigger_and_two_typed_arguments_take_six_actions(desk, blank):
    for token, key in [(1, "p"), (0, "1"), (4, "2")]:
        blank.word(token).click()
        blank.press(key)
    assert desk.draft(blank) == content([having(PROPOSE, WE, Argument("Content", (4,), "APP"))])
    expect(blank.page.locator(".reading")).to_have_text("In this paper, We propose parser for ‹Target›.")
    expect(blank.page.locator(".focused .slot .role")).to_have_text(["1Proposer", "2Content", "3Target"])


def test_arrows_select_by_word_line_and_sentence(desk, demo):
    desk.queue(demo[0])
    editor = desk.open()
    words, spoken = demo[0].words, editor.page.locator("#spoken")
    editor.press("ArrowRight", "ArrowRight", "Shift+ArrowRight")
    expect(spoken).to_have_text(f"{words[1]} {words[2]}")
    editor.press("End", "ArrowRight")
    expect(spoken).to_have_text(words[demo[0].sentence_starts[1]])
    editor.press("Home", "Home", "ArrowDown", "p")
    top = editor.word(0).bounding_box()
    below = editor.word(desk.draft(editor)[0][1][0]).bounding_box()
    assert below["y"] - top["y"] == 46 and below["x"] < top["x"] + top["width"]


def test_a_nugget_is_resized_at_both_ends_and_replaced(desk):
    editor = desk.drafted()
    editor.press("]", ".", ".", ")", ">", ">", "<")
    assert desk.stored(editor)["events"][0]["arguments"][1]["offsets"] == [3, 4, 5]
    editor.press("(")
    editor.select([12, 13])
    editor.press("Shift+R")
    assert desk.draft(editor) == content(
        [having(PROPOSE, WE, replace(PARSER, offsets=(12, 13)), GOAL), READ, OUTPERFORM]
    )


def test_fragments_are_added_reordered_and_removed(desk):
    editor = desk.drafted()

    def offsets():
        return desk.stored(editor)["events"][0]["arguments"][1]["offsets"]

    editor.press("]", ".", ".")
    for fragment in ([15], [7, 8]):
        editor.select(fragment)
        editor.press("Shift+A")
    assert offsets() == [2, 3, 4, 15, 7, 8]
    expect(editor.page.locator(".focused [data-role=Content] .phrase")).to_have_text(
        "1a new parser 2CookBank 3old recipes"
    )
    editor.press("Shift+O", "2")
    assert offsets() == [7, 8, 2, 3, 4, 15]
    editor.press("Shift+X", "2")
    assert offsets() == [7, 8, 15]
    editor.press("Shift+O")
    assert offsets() == [15, 7, 8]


def test_a_later_fragment_may_come_first_and_the_gesture_is_hinted(desk, blank):
    expect(blank.page.locator("#bar")).to_contain_text("Ctrl+click adds a fragment")
    blank.word(1).click()
    blank.press("p")
    blank.word(15).click()
    blank.word(4).click(modifiers=["Control"])
    blank.press("2", "Control+z", "Control+Shift+z")
    reversed_ = content([having(PROPOSE, Argument("Content", (15, 4), "APP"))])
    blank.submit()
    inspector = desk.open(desk.team.inspector, "inspect")
    assert desk.draft(inspector, desk.team.inspector) == reversed_
    inspector.submit()
    assert [content(record["events"]) for record in desk.export()] == [reversed_]


def test_an_argument_moves_to_another_role_or_event(desk):
    editor = desk.drafted()
    editor.press("[", ".", ".", "Shift+M", "1", ".")
    editor.answer("Shift+M", "aim read")
    first, _, dataset = OUTPERFORM.arguments
    moved = [
        having(READ, *READ.arguments, replace(dataset, role="Aim")),
        having(OUTPERFORM, first, Argument("Arg1", (12, 13), "APP")),
    ]
    assert desk.draft(editor) == content([PROPOSE, *moved])


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param([[6], "u", [1], "p", [6], "3"], id="child first"),
        pytest.param([[1], "p", [6], "u", "Shift+L", "Enter"], id="from the child"),
        pytest.param([[1], "p", [6], "3", "u"], id="made in its slot"),
    ],
)
def test_a_sub_event_is_linked_in_any_order(desk, blank, steps):
    for step in steps:
        blank.select(step) if isinstance(step, list) else blank.press(step)
    assert desk.draft(blank) == content([having(PROPOSE, GOAL), having(READ)])
    expect(blank.page.locator(".event.depth-1")).to_have_attribute("data-type", "PUR")
    expect(blank.page.locator(".event.focused")).to_have_attribute(
        "data-type", "PRP" if steps[-1] == "3" else "PUR"
    )


def test_a_trigger_with_two_events_offers_a_choice_and_a_shared_sub_event_is_drawn_once(desk, blank):
    twin = Event("PUR", (6,), (Argument("Aim", (15,), "DST"),), id="twin")
    link = replace(GOAL, event_id="twin")
    events = [READ, twin, having(PROPOSE, link), Event("WKS", (11,), (link,))]
    blank.enter(events)
    assert desk.draft(blank) == content(events)
    expect(blank.page.locator(".event .head .code")).to_have_text(["PRP", "PUR", "PUR", "WKS"])
    blank.press("Enter")
    expect(blank.page.locator(".parents button")).to_have_text(["PRP “propose”", "WKS “outperforms”"])


def test_unlinking_keeps_the_sub_event_and_deleting_it_takes_the_link(desk):
    editor = desk.drafted()
    editor.press("]", ",", "Delete")
    assert desk.draft(editor) == content([having(PROPOSE, WE, PARSER), READ, OUTPERFORM])
    editor.press("Control+z", "Enter", "Delete")
    assert desk.draft(editor) == content([having(PROPOSE, WE, PARSER), OUTPERFORM])


def test_retyping_parks_what_is_no_longer_legal_and_brings_it_back(desk):
    editor = desk.drafted()
    editor.press("]", "w")
    expect(editor.page.locator(".parked .slot")).to_have_text(["ProposerWe OG"])
    stored = desk.stored(editor)
    assert [argument["argument_type"] for argument in stored["events"][0]["arguments"]] == [
        "Content",
        "Target",
    ]
    assert [entry["argument"]["offsets"] for entry in stored["parked"]] == [[0]]
    editor.press("Control+Enter")
    expect(editor.page.locator("#message")).to_contain_text("Not submitted")
    editor.press("p")
    assert desk.draft(editor) == content(SHORT.events)
    editor.press("w", ",", "Shift+M", "Enter")
    assert desk.stored(editor)["parked"] == []
    expect(editor.page.locator(".focused [data-role=Researcher] .filler")).to_have_text("We OG")


def test_an_existing_nugget_is_reused_with_its_type(desk):
    editor = desk.drafted()
    editor.press("[")
    editor.word(8).click()
    editor.press("=", "2")
    assert ("Arg2", (7, 8), "DST", ()) in desk.draft(editor)[0][2]


def test_the_next_item_of_a_list_takes_the_type_of_the_last(desk, blank):
    for step in [[1], "p", [4], "2", "m", [8], "2"]:
        blank.select(step) if isinstance(step, list) else blank.press(step)
    assert [argument[2] for argument in desk.draft(blank)[0][2]] == ["MOD", "MOD"]


def test_four_labels_on_one_token_are_each_reached_edited_and_deleted(desk):
    spans = [(2, 3, 4), (2, 3, 4), (4,), (4, 5, 6)]
    events = [
        Event("PRP", (trigger,), (Argument("Content", span, "APP"),))
        for trigger, span in zip((1, 9, 11, 14), spans, strict=True)
    ]
    editor = desk.drafted(replace(SHORT, events=tuple(events)))
    lanes = editor.page.locator(".lane").evaluate_all("lanes => lanes.map((lane) => lane.offsetTop)")
    assert len(set(lanes)) == 4
    for trigger in ["on", "outperforms", "“.”", "propose"]:
        editor.word(4).dblclick()
        if trigger != "propose":
            editor.page.get_by_role("option").filter(
                has_text=trigger if "“" in trigger else f"“{trigger}”"
            ).click()
        editor.press("m")
        expect(editor.page.locator(".focused .filler.held .type")).to_have_text("MOD")
        editor.press("Delete")
    assert desk.draft(editor) == content([having(event) for event in events])


def test_refusals_are_explained_and_change_nothing(desk):
    steps = [
        Event("MDS", (1,), (Argument("Condition", (6,), "E-MDS"),)),
        Event("MDS", (6,), (Argument("Dataset", (15,), "DST"),)),
    ]
    editor = desk.drafted(replace(SHORT, events=tuple(steps)))
    message = editor.page.locator("#message")
    editor.press("p")
    expect(message).to_contain_text("Select words first")
    editor.press("[")
    editor.select([1])
    editor.press("Delete")
    expect(message).to_contain_text("Press Enter first")
    editor.press("3")
    expect(message).to_have_text("That link would make an event a sub-event of itself.")
    editor.press("Escape", ".", "a")
    expect(message).to_contain_text("Dataset is: d Dataset")
    assert desk.draft(editor) == content(steps)


def test_an_event_without_an_argument_is_listed_and_blocks_submitting(desk):
    editor = desk.drafted()
    editor.select([14])
    editor.press("w", "Escape", "Control+Enter")
    expect(editor.page.locator("#message")).to_contain_text("an event needs at least one argument")
    expect(editor.page.locator("#problem-count")).to_have_text("1 problem")
    editor.press("Shift+P")
    expect(editor.page.locator(".event.focused")).to_have_attribute("data-type", "WKS")
    editor.press("Delete")
    expect(editor.page.locator("#problem-count")).to_have_count(0)
    editor.submit()
    expect(editor.page.locator("#previous")).to_contain_text("Submitted: A short abstract")
    expect(editor.page.locator("#finished p")).not_to_be_empty()


def test_unusual_characters_white_space_and_markup_keep_their_offsets(desk):
    text = "\ufeffWe fit 𝑥 👩‍🔬 cafe\u0301\r\n\tmodels  for\u00a0p < 0.05 <img src=x onerror=alert(1)> here"
    document = Document.from_text("odd", text, [text], title="<b>Title</b>")
    desk.team.configure(inspection_rate=0)
    desk.queue(document)
    editor = desk.open()
    expect(editor.page.locator("#words span")).to_have_text(document.words)
    expect(editor.page.locator("h1")).to_have_text("<b>Title</b>")
    editor.word(1).click()
    editor.press("w")
    wanted = ["𝑥", "👩‍🔬", "cafe\u0301", "models", "<", "here"]
    for word in wanted:
        editor.word(document.words.index(word)).click()
        editor.press("2")
    editor.submit()
    [record] = desk.export()
    spans = [document.spans[argument["offsets"][0]] for argument in record["events"][0]["arguments"]]
    assert [record["abstract"][start:end] for start, end in spans] == wanted
    assert [argument["text"] for argument in record["events"][0]["arguments"]] == wanted


@pytest.mark.parametrize("size", [(1366, 768), (683, 384)], ids=["100%", "200%"])
def test_a_drag_over_a_line_end_and_labels_selects_the_same_words_both_ways(desk, demo, size):
    editor = desk.drafted(demo[0], hands=MouseEditor)
    editor.page.set_viewport_size({"width": size[0], "height": size[1]})
    editor.page.locator(".label.code").first.click()
    tops = editor.page.locator("#words span").evaluate_all("words => words.map((word) => word.offsetTop)")
    wrap = next(token for token, top in enumerate(tops) if top > tops[0])
    for ends in [(wrap - 4, wrap + 4), (wrap + 4, wrap - 4)]:
        editor.drag(*ends)
        editor.new_event("FIN")
    triggers = [event["trigger"]["offsets"] for event in desk.stored(editor)["events"][-2:]]
    assert triggers == [list(range(wrap - 4, wrap + 5))] * 2


def test_the_guided_exercise_can_be_followed_and_saves_nothing(desk, blank):
    blank.click("practise")
    lesson = blank.page.locator("#lesson")
    steps = [
        [[1]],
        ["m"],
        [[0], "1"],
        [[2, 3], "2"],
        ["t"],
        [[5], "g"],
        [[6, 7], "1"],
        ["[", [5], "3"],
        [[10, 13], "2"],
        ["Control+z"],
    ]
    for number, gestures in enumerate(steps, 1):
        expect(lesson).to_have_attribute("data-step", str(number))
        for gesture in gestures:
            blank.select(gesture) if isinstance(gesture, list) else blank.press(gesture)
    blank.page.get_by_role("button", name="Start working").click()
    expect(blank.page.locator("h1")).to_have_text("A short abstract")
    assert desk.stored(blank)["version"] == 0


def test_a_button_shows_its_key_only_where_the_key_would_press_it(desk):
    editor = desk.suggested(SHORT, [PROPOSE, READ])
    editor.press("[", ",")
    buttons = editor.page.locator("#bar :is([data-command=accept], [data-command=descend])")
    expect(buttons).to_have_text(["Accept↵", "Open sub-event"])


def test_a_selection_is_extended_by_sentence_and_loses_its_last_fragment(desk, blank):
    spoken = blank.page.locator("#spoken")
    blank.select([13])
    blank.press("Shift+Home", "+", "ArrowLeft", "ArrowLeft", "Shift+ArrowLeft")
    expect(spoken).to_have_text("It outperforms strong baselines old recipes")
    blank.press("Backspace", "Shift+End")
    expect(spoken).to_have_text("baselines on CookBank.")


def test_a_nugget_is_worded_as_its_author_wrote_it(desk):
    text = "We block IL-6 (p<0.05),\n  too."
    document = Document.from_text("hyphen", text, [text])
    words = tuple(range(2, len(document.tokens) - 1))
    editor = desk.drafted(
        replace(document, events=(Event("WKS", (1,), (Argument("Content", words, "FEA"),)),))
    )
    assert editor.page.locator(".phrase").text_content() == "IL-6 (p<0.05), too" == document.wording(words)
