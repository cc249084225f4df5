"""Keys on other layouts, with Caps Lock, and held down."""

import pytest
from playwright.sync_api import expect

from extraction.events import Argument, Event
from tests.editor.desk import SHORT
from tests.editor.driver import content


def strike(editor, key, code, **details):
    """A key as another keyboard reports it. Playwright's own is American."""
    editor.page.locator(":focus").dispatch_event("keydown", {"key": key, "code": code, **details})


SHIFT, ALT_GR = {"shiftKey": True}, {"ctrlKey": True, "altKey": True}
# Jump to “propose”, make it a PRP, jump to “We”, make it role 1, leave, come back, and take in a word.
LAYOUTS = {
    "Russian": [
        (" ", "Space", {}), ("з", "KeyP", {}), ("а", "KeyF", {}), ("з", "KeyP", {}), (" ", "Space", {}),
        ("ц", "KeyW", {}), ("1", "Digit1", {}), ("Escape", "Escape", {}), ("Escape", "Escape", {}),
        ("ъ", "BracketRight", {}), ("ю", "Period", {}), ("Ю", "Period", SHIFT),
    ],
    "French with Caps Lock": [
        (" ", "Space", {}), ("P", "KeyP", {}), ("F", "KeyF", {}), ("P", "KeyP", {}), (" ", "Space", {}),
        ("W", "KeyZ", {}), ("1", "Digit1", SHIFT), ("Escape", "Escape", {}), ("Escape", "Escape", {}),
        ("]", "Minus", ALT_GR), (".", "Comma", SHIFT), (">", "IntlBackslash", SHIFT),
    ],
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_event_is_labelled_on_another_keyboard(desk, blank, layout):
    for key, code, modifiers in LAYOUTS[layout]:
        strike(blank, key, code, **modifiers)
    assert desk.draft(blank) == content([Event("PRP", (1,), (Argument("Proposer", (0, 1), "OG"),))])


def test_a_key_held_down_decides_one_thing_only(desk):
    editor = desk.suggested(SHORT, SHORT.events)
    for _ in range(3):
        editor.page.keyboard.down("Enter")
    editor.page.keyboard.up("Enter")
    expect(editor.page.locator(".event.suggested")).to_have_count(2)
    editor.word(4).click()
    for _ in range(3):
        editor.page.keyboard.down("Enter")
    expect(editor.page.locator("#picker")).to_contain_text("Which label?")
