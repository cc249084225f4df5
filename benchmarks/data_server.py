"""A running SciAnnot for the data benchmarks, and the measurements at one size of project."""

import json
import math
import os
import subprocess
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from statistics import median
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from benchmarks.data_corpus import copies
from benchmarks.figures import Figures
from extraction.events import Document
from extraction.formats.scievents import write_documents
from tests.product import Product

MEMORY_MB = 500
QUERIES = {
    "statistics": "statistics/",
    "statistics of one split and year": "statistics/?split=train&year=2021",
    "search for a rare word": "search/?q=morphosyntactic",
    "search for the commonest words": "search/?q=we+the",
    "search for a phrase": "search/?q=%22state-of-the-art+results%22",
    "search by event type and role": "search/?event_type=PRP&role=Content",
    "search by complex form": "search/?form=reversed",
    "search by trigger and argument words": "search/?trigger=the&argument=of",
}
_SESSION = """
from django.test import Client
from sciannot.accounts.models import User
client = Client()
client.force_login(User.objects.get(username="director"), "django.contrib.auth.backends.ModelBackend")
print(client.cookies.output(attrs=["none"], header="").strip())
"""


def timed(function: Callable[..., Any], *arguments: Any) -> float:
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began


class Server:
    """One person, who directs every project and also annotates."""

    def __init__(self, product: Product) -> None:
        self.product = product
        self._headers: dict[str, str] = {}

    def project(self, slug: str) -> None:
        self.product.cli("project", "create", slug)
        roles = ("--role", "director", "--role", "annotator")
        token = self.product.cli("user", "add", "director", "--project", slug, *roles, "--token")
        self._headers = {"Authorization": f"Token {token}", "Cookie": self.product.shell(_SESSION)}

    def send(
        self, method: str, path: str, data: bytes | None = None, kind: str = "application/json"
    ) -> bytes:
        request = Request(
            self.product.url + path, data, self._headers | {"Content-Type": kind}, method=method
        )
        with build_opener(ProxyHandler({})).open(request, timeout=600) as answer:
            return answer.read()

    def call(self, method: str, path: str, body: Any = None) -> Any:
        return json.loads(self.send(method, path, None if body is None else json.dumps(body).encode()))

    def upload(self, slug: str, content: bytes) -> dict[str, Any]:
        """Import a file over HTTP, and return the finished job's report."""
        head = b'--edge\r\nContent-Disposition: form-data; name="files"; filename="all.json"\r\n\r\n'
        form = head + content + b"\r\n--edge--\r\n"
        answer = self.send(
            "POST", f"/api/projects/{slug}/imports/", form, "multipart/form-data; boundary=edge"
        )
        return self._finished(slug, json.loads(answer))["report"]

    def download(self, slug: str) -> list[bytes]:
        """Export over HTTP, and return the three splits, unpacked."""
        job = self._finished(slug, self.call("POST", f"/api/projects/{slug}/exports/", {}))
        with zipfile.ZipFile(
            BytesIO(self.send("GET", f"/api/projects/{slug}/jobs/{job['id']}/file/"))
        ) as archive:
            return [archive.read(f"{split}.json") for split in ("train", "dev", "test")]

    def _finished(self, slug: str, job: dict[str, Any]) -> dict[str, Any]:
        while job["state"] in ("queued", "running"):
            time.sleep(0.02)
            job = self.call("GET", f"/api/projects/{slug}/jobs/{job['id']}/")
        assert job["state"] == "done", job["error"]
        return job

    def command(self, *arguments: object) -> tuple[float, float, str]:
        """The seconds, the peak memory in MB, and the output of a `sciannot` command."""
        began, peak = time.perf_counter(), 0
        line = [*self.product.command, *map(str, arguments)]
        with psutil.Popen(line, env=self.product.env, stdout=subprocess.PIPE, text=True) as process:
            while process.poll() is None:
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.05)
            assert process.returncode == 0
            return time.perf_counter() - began, peak / 1e6, process.stdout.read()

    @contextmanager
    def saving(self, slug: str) -> Iterator[list[float]]:
        """The seconds that each save takes, of an annotator who saves five times a second meanwhile."""
        assignment = self.call("POST", f"/api/projects/{slug}/next/", {"task": "annotate"})
        seconds: list[float] = []
        over = threading.Event()

        def save() -> None:
            events = [{"event_type": "PRP", "trigger": {"offsets": [len(seconds) % 3]}}]
            body = {"version": assignment["version"], "events": events}
            assignment.update(self.call("PUT", f"/api/assignments/{assignment['id']}/draft/", body))

        def keep_saving() -> None:
            while not over.wait(0.2):
                try:
                    seconds.append(timed(save))
                except OSError:
                    seconds.append(math.inf)

        thread = threading.Thread(target=keep_saving)
        thread.start()
        try:
            yield seconds
        finally:
            over.set()
            thread.join()


@contextmanager
def server() -> Iterator[Server]:
    with tempfile.TemporaryDirectory(prefix="sciannot-bench-") as folder:
        product = Product(folder).start()
        try:
            yield Server(product)
        finally:
            product.stop()


def measure_size(documents: list[Document], count: int, figures: Figures) -> dict[str, float]:
    """Import, export and query a project of `count` documents, and return the seconds that each took."""
    figures.section(f"{count:,} annotated documents")
    with server() as sciannot:
        folder, base = sciannot.product.folder, "/api/projects/big"
        sciannot.project("big")
        sciannot.upload("big", b'[{"abstract": "We propose this.", "sentences": [], "events": []}]')
        write_documents(copies(documents, count), folder / "all.json")
        os.sync()
        seconds = {}
        for name, path in (("import", folder / "all.json"), ("export", folder / "out")):
            with sciannot.saving("big") as saves:
                seconds[name], memory, _ = sciannot.command(name, "big", path)
            figures.note(f"sciannot {name}", seconds[name], "s")
            figures.at_most("  its peak memory", memory, MEMORY_MB, "MB")
            figures.note(
                f"  an annotator's saves meanwhile, median of {len(saves)}", 1000 * median(saves), "ms"
            )
            figures.at_most("  the slowest of them", 1000 * max(saves), 2000, "ms")
        assert sciannot.call("GET", f"{base}/statistics/")["documents"] == count
        assert sum(sum(1 for _ in path.open("rb")) - 2 for path in (folder / "out").glob("[td]*")) == count
        for name, path in QUERIES.items():
            for interface, url in (("API", f"{base}/{path}"), ("page", f"/projects/big/{path}")):
                seconds[f"{name}, {interface}"] = median(timed(sciannot.send, "GET", url) for _ in range(7))
        seconds["consistency report"] = median(
            timed(sciannot.send, "GET", f"{base}/consistency/") for _ in range(3)
        )
        assignment = sciannot.call("POST", f"{base}/next/", {"task": "annotate"})["id"]
        for name, query in (("a word", "offsets=0"), ("a role", "event_type=PRP&role=Content")):
            url = f"/api/assignments/{assignment}/examples/?{query}"
            seconds[f"examples of {name}"] = median(timed(sciannot.send, "GET", url) for _ in range(7))
        request = timed(sciannot.call, "POST", f"{base}/exports/", {})
        figures.at_most("the request that starts an export", 1000 * request, 1000, "ms")
    return seconds
