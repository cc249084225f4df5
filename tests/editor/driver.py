"""Hands for the editor. They do only what a person could: press keys, click, and read the screen."""

import re
from itertools import pairwise

from playwright.sync_api import expect

from extraction.events import SCIEVENTS, Argument, Event, link_targets


def fragments(offsets):
    cuts = [0, *(i for i in range(1, len(offsets)) if offsets[i] != offsets[i - 1] + 1), len(offsets)]
    return [offsets[start:end] for start, end in pairwise(cuts)]


def as_event(record):
    """An Event, from one or from SciEvents JSON."""
    if isinstance(record, Event):
        return record
    arguments = tuple(
        Argument(a["argument_type"], tuple(a["offsets"]), a.get("nugget_type"), a.get("event_id"))
        for a in record["arguments"]
    )
    return Event(record["event_type"], tuple(record["trigger"]["offsets"]), arguments, record.get("id"))


def content(events):
    """What events say, whatever their ids and order. A link is spelt out as its sub-event."""
    events = [as_event(event) for event in events]
    targets = link_targets(events)

    def said(index):
        event = events[index]
        arguments = [
            (a.role, a.offsets, a.nugget_type or "", () if target is None else said(target))
            for a, target in zip(event.arguments, targets[index], strict=True)
        ]
        return event.type, event.trigger, tuple(sorted(arguments))

    return sorted(map(said, range(len(events))))


class Editor:
    """Labels by keyboard alone."""

    def __init__(self, page, schema=SCIEVENTS):
        self.page, self.schema = page, schema

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def answer(self, key, text):
        """Press a key that asks for a line of text, and give it."""
        self.press(key)
        self.page.keyboard.insert_text(text)
        self.press("Enter")

    def word(self, token):
        return self.page.locator(f'[data-token="{token}"]')

    def click(self, command):
        self.page.locator(f'[data-command="{command}"]').first.click()

    def saved(self):
        # `expect` looks ever more seldom, which adds up over a hundred saves.
        self.page.wait_for_function(_SAVED, polling=20)

    def checked(self):
        """Wait for the problems and conflicts of the events on screen, which come a moment after each edit."""
        self.page.wait_for_function(_CHECKED, polling=20)

    def submit(self):
        """Submit, confirm if asked, and wait for what comes next."""
        open_now = self.page.locator("#editor").get_attribute("data-assignment")
        self._submit()
        still_open = f'#editor[data-assignment="{open_now}"]:is([data-state=open], [data-state=returned])'
        expect(self.page.locator(still_open)).to_have_count(0)

    def _submit(self):
        self.press("Control+Enter")
        if self.page.locator("#picker").count():
            self.press("Enter")

    def select(self, offsets):
        for number, fragment in enumerate(fragments(offsets)):
            if number:
                self.press("+")
            self._jump("Space", fragment[0])
            if len(fragment) > 4:
                self._jump("Shift+Space", fragment[-1])
            else:
                self.press(*["Shift+ArrowRight"] * (len(fragment) - 1))

    def _jump(self, key, token):
        self.press(key)
        initial = self.page.evaluate(_INITIAL, token)
        if initial.isascii():
            self.press(initial)
        else:
            self.page.dispatch_event("#text", "keydown", {"key": initial})
        while (label := self.page.evaluate(_JUMP_LABEL, token)) == "":
            self.press("Space")
        if label:
            self.press(label.lower())

    def enter(self, events):
        """Label these events. Sub-events come first, so that their triggers can be linked."""
        events = [as_event(event) for event in events]
        targets = link_targets(events)
        ids = {}

        def label(index):
            if index in ids:
                return
            for target in targets[index]:
                if target is not None:
                    label(target)
            event = events[index]
            self.select(event.trigger)
            self.new_event(event.type)
            ids[index] = self.page.evaluate("document.querySelector('.event.focused').dataset.event")
            for argument, target in zip(event.arguments, targets[index], strict=True):
                self.select(argument.offsets)
                self.fill(event.type, argument.role)
                self._settle(argument, ids.get(target))

        for index in range(len(events)):
            label(index)

    def new_event(self, code):
        self._choose_type(code, self.schema.details.keys.get(code))

    def fill(self, event_type, role):
        number = list(self.schema.event_types[event_type]).index(role) + 1
        self.press(str(number)) if number < 10 else self.answer("0", role)

    def _settle(self, argument, child):
        """Answer the question that several events on one trigger raise, and correct the preselected type."""
        asked = self.page.evaluate(_OPTIONS)
        if asked:
            self._choose_option(asked.index(child) if child in asked else 0)
        if argument.nugget_type and child is None:
            offer = self.page.evaluate(_OFFER, argument.nugget_type)
            if not offer["current"]:
                self._choose_type(argument.nugget_type, offer["key"])

    def _choose_option(self, index):
        self.press(*["ArrowDown"] * index, "Enter")

    def _choose_type(self, code, key):
        self.press(key) if key else self.answer("Shift+T", code)

    def card(self, text):
        """The card whose head holds this text."""
        return self.page.locator(".event").filter(has=self.page.locator(".head", has_text=re.compile(text)))


class MouseEditor(Editor):
    """Labels by mouse alone, without even a modifier key."""

    def press(self, *keys):
        raise AssertionError("This annotator has no keyboard.")

    def select(self, offsets):
        for number, fragment in enumerate(fragments(offsets)):
            if number:
                self.click("fragment")
            self.drag(fragment[0], fragment[-1])

    def drag(self, first, last):
        self.page.mouse.move(*self._centre(f'[data-token="{first}"]'))
        self.page.mouse.down()
        if last != first:
            self.page.mouse.move(*self._centre(f'[data-token="{last}"]'), steps=2)
        self.page.mouse.up()

    def click(self, command):
        self._point(f'[data-command="{command}"]')

    def _point(self, selector):
        self.page.mouse.click(*self._centre(selector))

    def _centre(self, selector):
        self.checked()  # a problem that comes or goes moves what is around it
        return self.page.evaluate(_CENTRE, selector)

    def fill(self, event_type, role):
        self._point(f'.event.focused [data-role="{role}"] .role')

    def _choose_option(self, index):
        self._point(f"#option-{index}")

    def _choose_type(self, code, key):
        self._point(f'#bar [data-offer="{code}"]')

    def _submit(self):
        self.click("submit")


_SAVED = "() => !!document.querySelector('#save[data-status=saved]')"
_CHECKED = "() => !!document.querySelector('#editor:not([data-checking]) main')"
_INITIAL = """token =>
  [...document.querySelector(`[data-token="${token}"]`).textContent.normalize("NFKD").toLowerCase()][0]"""
# Null if the jump is over; empty if this page of labels has none for the word.
_JUMP_LABEL = """token => document.querySelector(".label.jump")
  && (document.querySelector(`.label.jump[data-over="${token}"]`)?.textContent ?? "")"""
_OPTIONS = "[...document.querySelectorAll('#picker [role=option]')].map((option) => option.dataset.links)"
_OFFER = """code => {
  const button = document.querySelector(`#bar [data-offer="${code}"]`);
  return { current: button?.ariaPressed === "true", key: button?.querySelector("kbd")?.textContent };
}"""
_CENTRE = """selector => {
  const element = document.querySelector(selector);
  element.scrollIntoView({ block: "nearest" });
  const { left, right, top, bottom } = element.getClientRects()[0];
  return [(left + right) / 2, (top + bottom) / 2];
}"""
