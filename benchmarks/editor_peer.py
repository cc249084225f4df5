"""Label Studio's side of the editor's benchmark."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import Browser, Locator, Page

from benchmarks.editor_visits import SENTENCE, open_tab, time_visits
from benchmarks.figures import Figures
from benchmarks.peers import Peer, label_studio_task
from extraction.events import SCIEVENTS, Document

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


def _peer_task(peer: Peer, document: Document) -> tuple[str, int]:
    """The address of the document in a project of its own, and its task's id."""
    project = peer.project(f"project {document.doc_id}"[:50], SCIEVENTS)
    path = f"/api/projects/{project}/import?return_task_ids=true"
    [task] = peer.call("POST", path, [label_studio_task(document)])["task_ids"]
    return f"/projects/{project}/data?task={task}", task


def time_peer_opening(figures: Figures, peer: Peer, browser: Browser, document: Document) -> float:
    path, _ = _peer_task(peer, document)
    interactive, size = time_visits(
        figures,
        lambda: open_tab(browser, peer.url, peer.cookies),
        "/health/",
        path,
        ".htx-highlight",
        len(document.events),
        ".htx-highlight.__active",
    )
    figures.note("script loaded, uncompressed", size, "kB")
    return interactive


def count_peer_actions(figures: Figures, peer: Peer, browser: Browser) -> None:
    path, task = _peer_task(peer, Document.from_text("one", SENTENCE, [SENTENCE]))
    with open_tab(browser, peer.url, peer.cookies) as page:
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
