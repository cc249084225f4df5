"""The editor in Chromium, beside Label Studio on the same abstracts."""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from playwright.sync_api import Browser, sync_playwright

from benchmarks.editor_peer import count_peer_actions, time_peer_opening
from benchmarks.editor_visits import SENTENCE, open_tab, time_visits
from benchmarks.figures import Figures
from benchmarks.peers import VERSION, PeerUnavailable, label_studio
from extraction.events import Argument, Document, Event
from extraction.formats.scievents import event_records, write_documents
from sciannot.demo.corpus import demo_documents
from tests.editor.driver import Editor, content
from tests.product import Product, wait_for

DOCUMENTS, KEY_ROUNDS = 50, 10
_BROWSER = ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
# Every gesture of labelling, in a round that leaves the work as it found it.
_ROUND = [
    "]", ".", ".", ",", "]", "[", "Space", "t", "f", "Shift+ArrowRight", "ArrowDown", "ArrowRight", "w", "ArrowRight",
    "1", "ArrowRight", "Shift+ArrowRight", "+", "ArrowDown", "2", "m", ">", "<", "Shift+O", "Delete", "Control+z",
    "Escape", "p", "w", "Delete", "Escape",
]  # fmt: skip
_ROLES = [("BaseComponent", "APP"), ("TriedComponent", "MOD"), ("Target", "TAK")]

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
                theirs = time_peer_opening(figures, peer, browser, typical)
                count_peer_actions(figures, peer, browser)
            figures.at_least("SciAnnot is interactive sooner by", theirs / interactive, 5, "times")
        except PeerUnavailable as error:
            figures.unmeasured("SciAnnot is interactive sooner by", str(error))
        browser.close()


class _Ours:
    def __init__(self, product: Product, browser: Browser) -> None:
        self.product, self.browser = product, browser
        with open_tab(browser, product.url, {}) as page:
            product.login(page, "annotator")
            self.cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}

    def tab(self) -> Any:
        return open_tab(self.browser, self.product.url, self.cookies)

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
        interactive, size = time_visits(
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
