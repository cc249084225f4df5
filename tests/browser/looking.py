"""Checks on a page as a whole. With SCIANNOT_SCREENSHOTS set to a folder, each page is also saved there."""

import os
from pathlib import Path

from tests.editor.test_looks import SERIOUS_FINDINGS

AXE = Path(__file__).resolve().parents[2] / "node_modules/axe-core/axe.min.js"
PHONE = {"width": 390, "height": 800}


def look(page, name):
    """The page has no serious accessibility finding, fits a laptop and a phone, and shows markup as text."""
    page.wait_for_load_state()  # its text is there before its styles are
    if folder := os.environ.get("SCIANNOT_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
    page.evaluate(AXE.read_text())
    assert page.evaluate(SERIOUS_FINDINGS) == [], name
    for size in (PHONE, page.viewport_size):
        page.set_viewport_size(size)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (name, size)
    assert page.locator("blink").count() == 0, name
