"""Legibility and accessibility, measured in the browser."""

from pathlib import Path

from playwright.sync_api import expect

from tests.editor.desk import records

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
            editor.press(*keys)
            expect(editor.page.locator(shown).first).to_be_visible()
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
        assert editor.page.locator(".choices").evaluate_all(
            "rows => rows.every((row) => row.scrollWidth <= row.clientWidth)"
        )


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
