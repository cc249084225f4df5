"""Legibility and accessibility, measured in the browser."""

from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from extraction.events import SCIEVENTS, Argument, Event
from tests.editor.desk import SHORT, records

ROOT = Path(__file__).resolve().parents[2]
SERIOUS_FINDINGS = """async (rules) =>
  (await axe.run({ resultTypes: ["violations"], ...(rules && { runOnly: rules }) })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes
    .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 150)} ${failureSummary}`))"""
COLLISIONS = """() => {
  const boxes = (selector) => [...document.querySelectorAll(selector)]
    .flatMap((node) => [...node.getClientRects()].map((box) => ({ node, box })));
  const labels = boxes(".labels .label");
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  const others = [...labels, ...boxes("#words span")];
  return labels.flatMap((label) => others.filter((other) => other !== label && meet(label.box, other.box))
    .map(({ node }) => `${label.node.textContent} meets ${node.textContent}`));
}"""
PLACES = "[...document.querySelectorAll('#words span')].map(({ offsetLeft, offsetTop }) => [offsetLeft, offsetTop])"
CUT_OFF = """[...document.querySelectorAll(".choices")]
  .filter((row) => row.scrollWidth > row.clientWidth).map((row) => row.textContent)"""
OUT_OF_REACH = """[...document.querySelectorAll(".topbar button, .choices, .reading-pane, .cards")]
  .filter((node) => {
    const box = node.getBoundingClientRect();
    return box.right > innerWidth + 1 || box.bottom > innerHeight + 1 || box.height < 20;
  })
  .map((node) => node.outerHTML.slice(0, 80))"""


def test_axe_finds_nothing_serious_on_any_screen_light_or_dark(desk, demo):
    axe = (ROOT / "node_modules/axe-core/axe.min.js").read_text()

    def check(editor, *steps):
        editor.page.evaluate(axe)
        for keys, shown in steps:
            for key in keys:
                editor.press(key)
                editor.checked()
            expect(editor.page.locator(shown).first).to_be_visible()
            # axe takes a while, and the screen must hold still for it.
            editor.checked()
            expect(editor.page.locator("#save[data-status=saving]")).to_have_count(0)
            for scheme, rules in [("light", None), ("dark", ["color-contrast", "link-in-text-block"])]:
                editor.page.emulate_media(color_scheme=scheme)
                assert editor.page.evaluate(SERIOUS_FINDINGS, rules) == [], (shown, scheme)
        return editor

    document = demo[30]
    annotator = check(
        desk.suggested(document, document.events),
        (["Enter", "Enter", "[", "f", "Shift+P"], ".parked"),
        (["Control+z", "Shift+G", "ArrowRight", "Shift+T"], ".prose"),
        (["Escape", "?"], "#keys"),
    )
    annotator.press("Escape")
    desk.team.annotator.submit(desk.stored(annotator), records(document))
    inspector = check(
        desk.open(desk.team.inspector, "inspect"),
        (["]", "Delete", "]", ".", "(", "Shift+C"], ".item[data-kind=conflict]"),
    )
    inspector.press("Escape")
    inspector.answer("Shift+V", "Look again")
    check(inspector, ([], "#finished"))
    check(desk.open(), ([], ".item.current"))


def test_labels_of_a_dense_abstract_meet_nothing_and_words_never_move(desk, cancer_genetics):
    schema, documents = cancer_genetics
    desk.use_schema(schema)
    document = min((d for d in documents if len(d.events) >= 25), key=lambda d: len(d.tokens))
    editor = desk.drafted(document)
    places = editor.page.evaluate(PLACES)
    expect(editor.page.locator(".label.code")).to_have_count(len(document.events))
    for _ in document.events:
        assert editor.page.evaluate(COLLISIONS) == []
        editor.press("]")
    assert editor.page.evaluate(PLACES) == places


def test_one_click_isolates_an_event(desk, demo):
    editor = desk.drafted(demo[30])
    editor.page.locator(".label.code", has_text="PRP").click()
    expect(editor.page.locator(".label.tag")).to_have_text(
        ["Target · TAK 2/2", "Proposer · OG", "Content · APP", "Target · TAK 1/2"]
    )
    expect(editor.page.locator(".label.code:not(.faded)")).to_have_text(["PRP"])
    assert editor.page.evaluate(COLLISIONS) == []


def test_an_abstract_of_ordinary_length_fits_a_small_laptop(desk, demo):
    document = min(demo, key=lambda document: abs(len(document.tokens) - 190))
    editor = desk.drafted(document)
    editor.press("]", ".")
    expect(editor.word(len(document.tokens) - 1)).to_be_in_viewport(ratio=1)
    for keys in (["ArrowRight"], ["Escape", "Escape"]):
        editor.press(*keys)
        assert editor.page.evaluate(CUT_OFF) == []


@pytest.mark.parametrize("font", ["Inter", "DejaVu Sans"])
def test_every_type_and_role_fits_the_bar_of_a_small_laptop(desk, font):
    events = []
    for trigger, (code, roles) in enumerate(SCIEVENTS.event_types.items()):
        nuggets = {role: [f for f in fillers if not f.startswith("E-")] for role, fillers in roles.items()}
        arguments = tuple(Argument(role, (15,), types[0]) for role, types in nuggets.items() if types)
        events.append(Event(code, (trigger,), arguments))
    editor = desk.drafted(replace(SHORT, events=tuple(events)))
    editor.page.evaluate("font => document.documentElement.style.setProperty('--sans', font)", font)
    for event in events:
        for key in ["]", *"." * len(event.arguments), "ArrowRight", "Escape"]:
            editor.press(key)
            assert editor.page.evaluate(CUT_OFF) == []


def test_a_type_goes_by_its_name_only_where_all_names_fit(blank):
    blank.press("ArrowRight")
    for width, shown in [(1920, "Propose"), (1024, "PRP"), (1920, "Propose")]:
        blank.page.set_viewport_size({"width": width, "height": 768})
        expect(blank.page.locator("#bar [data-offer=PRP] :is(span, small):visible")).to_have_text(shown)


def test_everything_stays_in_reach_at_double_zoom(desk, demo):
    desk.queue(demo[30])
    editor = desk.open()
    editor.page.set_viewport_size({"width": 683, "height": 384})
    editor.enter(demo[30].events[-3:])
    expect(
        editor.word(demo[30].events[-1].arguments[-1].offsets[0]).or_(editor.page.locator(".caret")).first
    ).to_be_in_viewport()
    expect(editor.page.locator(".event.focused .filler.held")).to_be_in_viewport()
    assert editor.page.evaluate(OUT_OF_REACH) == []
    assert editor.page.evaluate(COLLISIONS) == []
