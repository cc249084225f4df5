"""The directors' pages on a campaign of 25,000 documents, through the real server."""

import json
import statistics
import time
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.campaign_pages import DIRECTOR_PAGES
from benchmarks.figures import Figures
from tests.product import Product

DOCUMENTS, REPEATS, TARGET_MS = 25_000, 7, 200

_SET_UP = f"""
import json
from django.test import Client
from benchmarks.campaign_data import User, build
parts, browser = build({DOCUMENTS}), Client()
browser.force_login(User.objects.get(username="director"), "django.contrib.auth.backends.ModelBackend")
print(json.dumps(parts | {{"cookie": browser.cookies.output(attrs=[], header="").strip()}}))
"""


def run(shared: Path, figures: Figures) -> None:
    with TemporaryDirectory() as folder:
        product = Product(folder, env={"PYTHONPATH": str(Path(__file__).resolve().parent.parent)})
        parts = json.loads(product.shell(_SET_UP))
        with product:
            figures.section(f"Directors' pages at {parts['documents']:,} documents, median of {REPEATS}")
            connection = HTTPConnection("127.0.0.1", int(product.port))
            for page in DIRECTOR_PAGES:
                path = "/projects/acl/" + page.format(**parts)
                times = [_milliseconds(connection, path, parts["cookie"]) for _ in range(REPEATS)]
                figures.at_most(page or "overview", statistics.median(times), TARGET_MS, "ms")


def _milliseconds(connection: HTTPConnection, path: str, cookie: str) -> float:
    start = time.perf_counter()
    connection.request("GET", path, headers={"Cookie": cookie})
    response = connection.getresponse()
    response.read()
    if response.status != 200:
        raise RuntimeError(f"{path} answered {response.status}")
    return 1000 * (time.perf_counter() - start)
