"""The editor in Chromium, beside Label Studio on the same abstracts."""

import random
import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.figures import Figures
from benchmarks.peers import VERSION, Peer, PeerUnavailable, label_studio, label_studio_task
from extraction.events import SCIEVENTS, Argument, Document, Event
from extraction.formats.scievents import event_records, write_documents
from sciannot.demo.corpus import demo_documents
from tests.editor.driver import Editor, content
from tests.product import Product, wait_for

VISITS, DOCUMENTS, KEY_ROUNDS = 5, 50, 10
SENTENCE = "Here researchers have proposed a new parser today."
_BROWSER = ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# Every gesture of labelling, in a round that leaves the work as it found it.
_ROUND = [
    "]", ".", ".", ",", "]", "[", "Space", "t", "f", "Shift+ArrowRight", "ArrowDown", "ArrowRight", "w", "ArrowRight",
    "1", "ArrowRight", "Shift+ArrowRight", "+", "ArrowDown", "2", "m", ">", "<", "Shift+O", "Delete", "Control+z",
    "Escape", "p", "w", "Delete", "Escape",
]  # fmt: skip
_ROLES = [("BaseComponent", "APP"), ("TriedComponent", "MOD"), ("Target", "TAK")]

_SCRIPTS = """() => {
  const scripts = performance.getEntriesByType("resource").filter(({ name }) => /\\.js($|\\?)/.test(name));
  return ["decodedBodySize", "transferSize"].map((size) => scripts.reduce((sum, entry) => sum + entry[size], 0));
}"""
_APPEARED = "([selector, count]) => document.querySelectorAll(selector).length >= count && performance.now()"
# The first listener and the last one enclose the editor's; asking for a height then forces its layout.
_TIME_KEYS = """() => {
  let began;
  window.keyTimes = [];
  addEventListener("keydown", () => { began = performance.now(); }, true);
  addEventListener("keydown", ({ key }) => {
    document.querySelectorAll("#text, .cards > *, .choices > *").forEach((node) => node.offsetHeight);
    if (key !== "Shift" && key !== "Control") keyTimes.push(performance.now() - began);
  });
}"""
_TIME_HAND_OVER = """() => {
  const editor = document.getElementById("editor");
  const leaving = editor.dataset.assignment;
  window.handOver = new Promise((resolve) => addEventListener("keydown", function wait({ key, timeStamp }) {
    if (key !== "Enter") return;
    removeEventListener("keydown", wait, true);
    const look = () => (editor.dataset.assignment === leaving ? requestAnimationFrame(look)
      : setTimeout(() => resolve(performance.now() - timeStamp)));
    look();
  }, true));
}"""
_WORD_BOX = """word => {
  const texts = document.createNodeIterator(document.querySelector(".lsf-htx-richtext"), NodeFilter.SHOW_TEXT);
  let node;
  while (!(node = texts.nextNode()).data.includes(word));
  const range = new Range();
  range.setStart(node, node.data.indexOf(word));
  range.setEnd(node, range.startOffset + word.length);
  const { left, right, top, bottom } = range.getBoundingClientRect();
  return [left + 2, right - 2, (top + bottom) / 2];
}"""


def run(shared: Path, figures: Figures) -> None:
    labelled = [document for document in demo_documents() if document.events]
    typical = min(labelled, key=lambda d: abs(len(d.events) - 10) * 10 + abs(len(d.tokens) - 175))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_BROWSER)
        product = Product(folder).start()
        try:
            ours = _Ours(product, browser)
            figures.section("SciAnnot")
            ours.count_actions(figures)
            interactive = ours.time_opening(figures, typical)
            ours.time_a_sitting(figures, labelled)
        finally:
            product.stop()
        figures.section(f"Label Studio {VERSION}")
        try:
            with label_studio() as peer:
                theirs = _time_peer_opening(figures, peer, browser, typical)
                _count_peer_actions(figures, peer, browser)
            figures.at_least("SciAnnot is interactive sooner by", theirs / interactive, 5, "times")
        except PeerUnavailable as error:
            figures.unmeasured("SciAnnot is interactive sooner by", str(error))
        browser.close()


@contextmanager
def _tab(browser: Browser, url: str, cookies: dict[str, str]) -> Iterator[Page]:
    """A logged-in tab with an empty cache."""
    with browser.new_context(base_url=url, viewport={"width": 1366, "height": 768}) as context:
        context.add_cookies([{"name": name, "value": value, "url": url} for name, value in cookies.items()])
        yield context.new_page()


def _time_visits(
    figures: Figures, tab: Callable[[], Any], lobby: str, path: str, marks: str, count: int, selected: str
) -> tuple[float, float]:
    """Open a labelled abstract and click a mark. Gives the cold time until it answers, and the script's size."""
    cold: list[float] = []
    warm: list[float] = []
    for _ in range(VISITS):
        with tab() as page:
            for times in (cold, warm):
                # People arrive from another page of the site, so neither tool is charged for starting the tab.
                page.goto(lobby)
                page.wait_for_timeout(1000)
                page.goto(path, wait_until="commit")
                page.wait_for_function(_APPEARED, arg=[marks, count])
                page.locator(marks).first.click(force=True, position={"x": 3, "y": 5})
                times.append(page.wait_for_function(_APPEARED, arg=[selected, 1]).json_value())
                if times is cold:
                    decoded, transferred = page.evaluate(_SCRIPTS)
    figures.note("navigation to interactive, empty cache, median", statistics.median(cold), "ms")
    figures.note("navigation to interactive, filled cache, median", statistics.median(warm), "ms")
    figures.note("script transferred", transferred / 1000, "kB")
    return statistics.median(cold), decoded / 1000


class _Ours:
    def __init__(self, product: Product, browser: Browser) -> None:
        self.product, self.browser = product, browser
        with _tab(browser, product.url, {}) as page:
            product.login(page, "annotator")
            self.cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}

    def tab(self) -> Any:
        return _tab(self.browser, self.product.url, self.cookies)

    def project(self, slug: str, documents: list[Document]) -> str:
        """Queue the documents in a new project, and give the editor's address."""
        file = self.product.folder / f"{slug}.json"
        write_documents([replace(document, events=()) for document in documents], file)
        self.product.cli("project", "create", slug)
        self.product.cli("import", slug, file)
        self.token = self.product.cli(
            "user", "add", "annotator", "--project", slug, "--role", "annotator", "--token"
        )
        return f"/projects/{slug}/work/annotate/"

    def call(self, method: str, path: str, body: Any = None) -> Any:
        status, answer = self.product.api(method, f"/api/{path}", body, self.token)
        assert status < 300, answer
        return answer

    def take(self, slug: str) -> Any:
        return self.call("POST", f"projects/{slug}/next/", {"task": "annotate"})

    def draft(self, slug: str, document: Document) -> None:
        """Put the document's events into the annotator's open assignment."""
        assignment = self.take(slug)
        assert assignment["document"]["doc_id"] == document.doc_id
        draft = {"version": assignment["version"], "events": event_records(document.events, document.tokens)}
        self.call("PUT", f"assignments/{assignment['id']}/draft/", draft)

    def count_actions(self, figures: Figures) -> None:
        path = self.project("actions", [Document.from_text("one", SENTENCE, [SENTENCE])])
        likeliest = Event("PRP", (3,), (Argument("Proposer", (1,), "OG"), Argument("Content", (6,), "APP")))
        changed = Event("WKS", (3,), (Argument("Content", (6,), "MOD"), Argument("Target", (7,), "FEA")))
        cases: list[tuple[str, Event, list[int | str], int]] = [
            ("a trigger and two typed arguments", likeliest, [3, "p", 1, "1", 6, "2"], 6),
            ("the same, with both nugget types changed", changed, [3, "w", 6, "2", "m", 7, "5", "f"], 8),
        ]
        with self.tab() as page:
            page.goto(path)
            editor = Editor(page)
            for name, event, actions, target in cases:
                for action in actions:
                    editor.word(action).click() if isinstance(action, int) else editor.press(action)
                editor.saved()
                assert content(self.take("actions")["events"]) == content([event])
                figures.at_most(name, len(actions), target, "actions")
                editor.press("Escape", "Delete")

    def time_opening(self, figures: Figures, document: Document) -> float:
        path = self.project("opening", [document])
        self.draft("opening", document)
        interactive, size = _time_visits(
            figures, self.tab, "/healthz", path, ".label.code", len(document.events), ".event.focused"
        )
        figures.at_most("script loaded, uncompressed", size, 150, "kB")
        return interactive

    def time_a_sitting(self, figures: Figures, labelled: list[Document]) -> None:
        """Keys on a long document, fifty hand-overs, and keys on another, all without a page load."""
        first, last = _long_document(labelled, 1), _long_document(labelled, 2)
        between = [
            Document.from_text(f"between-{number}", text := f"Abstract {number}. {document.text}", [text])
            for number, document in zip(range(DOCUMENTS), labelled * 2, strict=False)
        ]
        path = self.project("sitting", [first, *between, last])
        self.draft("sitting", first)
        with self.tab() as page:
            page.goto(path)
            editor = Editor(page)
            editor.saved()
            page.evaluate(_TIME_KEYS)
            _time_keys(figures, editor, "script and layout per key, 1,000 tokens, 200 nuggets")
            editor.submit()
            waits = []
            for _ in between:
                editor.enter(labelled[0].events[:1])
                page.evaluate(_TIME_HAND_OVER)
                editor.press("Control+Enter")
                waits.append(page.evaluate("handOver"))
            figures.at_most(
                "submit to the next document on screen, median", statistics.median(waits), 150, "ms"
            )
            figures.note("  p95", _p95(waits), "ms")
            editor.enter(last.events)
            devtools = page.context.new_cdp_session(page)
            slow = {"offline": False, "latency": 500, "downloadThroughput": -1, "uploadThroughput": -1}
            devtools.send("Network.enable")
            devtools.send("Network.emulateNetworkConditions", slow)
            _time_keys(figures, editor, f"the same after {DOCUMENTS} documents, with 500 ms of network delay")
            name = "the same while a model trains, against one frame"
            if failure := self.start_training(labelled):
                figures.unmeasured(name, failure)
            else:
                _time_keys(figures, editor, name, 1000 / 60)

    def start_training(self, labelled: list[Document]) -> str:
        """Wait until a run is optimising. Gives its error, if it failed instead."""
        file = self.product.folder / "labelled.json"
        write_documents(labelled, file)
        self.product.cli("project", "create", "training")
        self.product.cli("import", "training", file)
        self.token = self.product.cli(
            "user", "add", "director", "--project", "training", "--role", "director", "--token"
        )
        self.call("POST", "projects/training/models/", {"minutes": 5})

        def begun() -> Any:
            job = self.call("GET", "projects/training/models/1/")["job"]
            return (job["error"] or job["message"].startswith("Training")) and job

        return wait_for(begun, 300, pause=1)["error"]


def _long_document(labelled: list[Document], seed: int) -> Document:
    """1,000 tokens with 50 events, each a trigger and three arguments that may overlap."""
    rng = random.Random(seed)
    words = [word for document in labelled[seed * 10 :] for word in document.words][:1000]
    events = []
    for trigger in range(5, 1000, 20):
        starts = rng.sample(range(trigger - 5, trigger + 10), 3)
        arguments = tuple(
            Argument(role, tuple(range(start, start + rng.randint(1, 4))), nugget_type)
            for start, (role, nugget_type) in zip(starts, _ROLES, strict=True)
        )
        events.append(Event("MDS", (trigger,), arguments))
    return Document.from_tokens(f"long-{seed}", words, sentences=[" ".join(words)], events=tuple(events))


def _time_keys(figures: Figures, editor: Editor, name: str, target: float = 8) -> None:
    editor.page.evaluate("keyTimes.length = 0")
    for key in _ROUND * KEY_ROUNDS:
        editor.press(key)
        time.sleep(0.03)
    editor.saved()
    assert editor.page.locator(".event").count() == 50
    times = editor.page.evaluate("keyTimes")
    figures.at_most(f"{name}, p95", _p95(times), target, "ms")
    figures.note(f"  median of {len(times)} keys", statistics.median(times), "ms")


def _p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def _peer_task(peer: Peer, document: Document) -> tuple[str, int]:
    """The address of the document in a project of its own, and its task's id."""
    project = peer.project(f"project {document.doc_id}"[:50], SCIEVENTS)
    path = f"/api/projects/{project}/import?return_task_ids=true"
    [task] = peer.call("POST", path, [label_studio_task(document)])["task_ids"]
    return f"/projects/{project}/data?task={task}", task


def _time_peer_opening(figures: Figures, peer: Peer, browser: Browser, document: Document) -> float:
    path, _ = _peer_task(peer, document)
    interactive, size = _time_visits(
        figures,
        lambda: _tab(browser, peer.url, peer.cookies),
        "/health/",
        path,
        ".htx-highlight",
        len(document.events),
        ".htx-highlight.__active",
    )
    figures.note("script loaded, uncompressed", size, "kB")
    return interactive


def _count_peer_actions(figures: Figures, peer: Peer, browser: Browser) -> None:
    path, task = _peer_task(peer, Document.from_text("one", SENTENCE, [SENTENCE]))
    with _tab(browser, peer.url, peer.cookies) as page:
        page.goto(path)
        page.wait_for_selector(".lsf-htx-richtext")
        page.wait_for_timeout(1500)
        actions = list(_peer_actions(page))
        for action in actions:
            action()
            page.wait_for_timeout(400)
        with page.expect_response(lambda r: r.request.method == "POST" and "/annotations" in r.url):
            page.get_by_role("button", name=re.compile("submit", re.IGNORECASE)).first.click()
    [annotation] = peer.call("GET", f"/api/tasks/{task}/annotations/")
    labels = sorted(label for part in annotation["result"] for label in part.get("value", part)["labels"])
    assert labels == ["APP", "Content", "OG", "PRP", "Proposer"], labels
    figures.note("a trigger and two typed arguments", len(actions), "actions")


def _peer_actions(page: Page) -> Iterator[Callable[[], None]]:
    """Each click, drag and key that labels the sentence."""

    def point(word: str, *, drag: bool = False) -> None:
        left, right, middle = page.evaluate(_WORD_BOX, word)
        page.mouse.move(left, middle)
        page.mouse.down()
        if drag:
            page.mouse.move(right, middle, steps=4)
        page.mouse.up()

    def show_roles(relation: Locator) -> None:
        relation.hover()
        relation.get_by_label("Show Relation Labels").click()

    for word, label in [("proposed", "PRP"), ("researchers", "OG"), ("parser", "APP")]:
        yield page.locator(".lsf-label", has_text=label).click
        yield partial(point, word, drag=True)
    for word in ("researchers", "parser"):
        yield partial(point, "proposed")
        yield partial(page.keyboard.press, "Alt+r")
        yield partial(point, word)
    yield page.get_by_text("Relations", exact=True).first.click
    for index, role in enumerate(["Proposer", "Content"]):
        relation = page.locator(".lsf-relations__item").nth(index)
        yield partial(show_roles, relation)
        yield relation.locator(".lsf-relation-meta button").click
        yield page.get_by_role("option", name=role).last.click
