"""What both editors are measured on, and how."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.figures import Figures

VISITS = 5
SENTENCE = "Here researchers have proposed a new parser today."
_SCRIPTS = """() => {
  const scripts = performance.getEntriesByType("resource").filter(({ name }) => /\\.js($|\\?)/.test(name));
  return ["decodedBodySize", "transferSize"].map((size) => scripts.reduce((sum, entry) => sum + entry[size], 0));
}"""
_APPEARED = "([selector, count]) => document.querySelectorAll(selector).length >= count && performance.now()"


@contextmanager
def open_tab(browser: Browser, url: str, cookies: dict[str, str]) -> Iterator[Page]:
    """A logged-in tab with an empty cache."""
    with browser.new_context(base_url=url, viewport={"width": 1366, "height": 768}) as context:
        context.add_cookies([{"name": name, "value": value, "url": url} for name, value in cookies.items()])
        yield context.new_page()


def time_visits(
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
