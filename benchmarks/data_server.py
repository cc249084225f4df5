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
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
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
REPEATS = 5
API = "/api/projects/big"
QUERIES = {
    "statistics": "statistics/",
    "statistics of one split and year": "statistics/?split=train&year=2021",
    "search for a rare word": "search/?q=morphosyntactic",
    "search for the commonest words": "search/?q=we+the",
    "search for a phrase": "search/?q=%22state-of-the-art+results%22",
    "search by event type and role": "search/?event_type=PRP&role=Content",
    "search by complex form": "search/?form=reversed",
    "search by trigger and argument words": "search/?trigger=the&argument=of",
    "consistency report": "consistency/",
}
PAGES = {"consistency/": "search/consistency/"}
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


@contextmanager
def memory_of(pid: int) -> Iterator[list[float]]:
    """A process's resident MB, from the start of the block and then twenty times a second."""
    process, over = psutil.Process(pid), threading.Event()
    samples = [process.memory_info().rss / 1e6]

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            while not over.wait(0.05):
                samples.append(process.memory_info().rss / 1e6)

    threading.Thread(target=watch).start()
    try:
        yield samples
    finally:
        over.set()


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

    def command(self, *arguments: object) -> tuple[float, float]:
        """The seconds and the peak memory in MB of a `sciannot` command."""
        began, line = time.perf_counter(), [*self.product.command, *map(str, arguments)]
        process = subprocess.Popen(line, env=self.product.env, stdout=subprocess.DEVNULL)
        with memory_of(process.pid) as memory:
            assert process.wait() == 0
        return time.perf_counter() - began, max(memory)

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


def import_and_export(
    sciannot: Server, documents: list[Document], count: int, figures: Figures
) -> dict[str, float]:
    """Fill the project "big" with `count` documents and export them, and return the seconds that each took."""
    figures.section(f"{count:,} annotated documents")
    sciannot.project("big")
    sciannot.upload("big", b'[{"abstract": "We propose this.", "sentences": [], "events": []}]')
    seconds = {}
    with tempfile.TemporaryDirectory(dir=sciannot.product.folder) as folder:
        file, out = Path(folder, "all.json"), Path(folder, "out")
        write_documents(copies(documents, count), file)
        for name, path in (("import", file), ("export", out)):
            os.sync()
            before = os.times()
            with sciannot.saving("big") as saves:
                seconds[name], memory = sciannot.command(name, "big", path)
            figures.note(f"sciannot {name}", seconds[name], "s")
            figures.note("  computing", os.times().children_user - before.children_user, "s")
            figures.note("  in the kernel", os.times().children_system - before.children_system, "s")
            figures.at_most("  its peak memory", memory, MEMORY_MB, "MB")
            figures.note(
                f"  an annotator's saves meanwhile, median of {len(saves)}", 1000 * median(saves), "ms"
            )
            figures.at_most("  the slowest of them", 1000 * max(saves), 2000, "ms")
        assert sciannot.call("GET", f"{API}/statistics/")["documents"] == count
        assert sum(sum(1 for _ in path.open("rb")) - 2 for path in out.glob("[td]*")) == count
    began, job = time.perf_counter(), sciannot.call("POST", f"{API}/exports/", {})
    figures.at_most("the request that starts an export", 1000 * (time.perf_counter() - began), 1000, "ms")
    sciannot.call("POST", f"{API}/jobs/{job['id']}/cancel/", {})
    os.sync()
    return seconds


def query_times(*servers: Server) -> dict[str, list[float]]:
    """Each query's median seconds on each server. They take turns, so that drift affects all alike."""
    paths = [_query_paths(each) for each in servers]

    def turn(name: str) -> list[float]:
        return [timed(each.send, "GET", own[name]) for each, own in zip(servers, paths, strict=True)]

    return {name: list(map(median, zip(*map(turn, [name] * REPEATS), strict=True))) for name in paths[0]}


def _query_paths(sciannot: Server) -> dict[str, str]:
    paths = {}
    for name, path in QUERIES.items():
        paths[f"{name}, API"] = f"{API}/{path}"
        paths[f"{name}, page"] = f"/projects/big/{PAGES.get(path, path)}"
    assignment = sciannot.call("POST", f"{API}/next/", {"task": "annotate"})["id"]
    for name, query in (("a word", "offsets=0"), ("a role", "event_type=PRP&role=Content")):
        paths[f"examples of {name}"] = f"/api/assignments/{assignment}/examples/?{query}"
    return paths
