"""The embedded product beside Label Studio and doccano, on 2,508 documents. See also web_team and data_large."""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from benchmarks import web_peers
from benchmarks.data_corpus import annotated
from benchmarks.figures import Figures
from benchmarks.peers import VERSION, PeerUnavailable
from benchmarks.web_client import ANNOTATORS, LIST, NEXT, OPEN, SAVE, STARTS, Client, Results, keep_saving
from benchmarks.web_server import LIST_AS_HTML, Campaign
from extraction.events import Document
from tests.deployment.services import free_port
from tests.product import Product, wait_for

PEERS = {
    f"Label Studio {VERSION}": web_peers.label_studio,
    f"doccano {web_peers.DOCCANO_VERSION}": web_peers.doccano,
}
# Our call, the peers' call, and how many times faster ours is to be.
TARGETS = [(OPEN, OPEN, 2), (NEXT, NEXT, 2), (SAVE, SAVE, 5), (LIST, LIST, 3), (LIST_AS_HTML, LIST, 3)]
IDLE_SECONDS = 10


def run(shared: Path, figures: Figures) -> None:
    documents = annotated(shared)
    figures.section("SciAnnot")
    ours = _sciannot(documents, figures)
    _note(figures, ours)
    peers = []
    for name, measure in PEERS.items():
        figures.section(name)
        try:
            peers.append(measure(documents))
        except PeerUnavailable as error:
            figures.unmeasured(name, str(error))
        else:
            _note(figures, peers[-1])
    if len(peers) == len(PEERS):
        _compare(figures, ours, peers)


def _sciannot(documents: list[Document], figures: Figures) -> Results:
    starts = []
    for _ in range(STARTS - 1):
        with _first_start() as (_, seconds):
            starts.append(seconds)
    with _first_start() as (product, seconds):
        time.sleep(IDLE_SECONDS)
        processes = [psutil.Process(product.process.pid), *product.children()]
        memory = sum(process.memory_info().rss for process in processes) / 1e6
        figures.at_most(f"idle memory, resident, of {len(processes)} processes", memory, 400, "MB")
        campaign = Campaign.of(product, documents, ANNOTATORS)
        return Results(median([*starts, seconds]), campaign.calls(), keep_saving(campaign.savers()))


@contextmanager
def _first_start() -> Iterator[tuple[Product, float]]:
    """`sciannot serve` in an empty home, and the seconds until it sent its login page."""
    with tempfile.TemporaryDirectory(prefix="sciannot-bench-") as folder, ThreadPoolExecutor() as pool:
        product = Product(folder)
        product.port = free_port()
        began, browser = time.perf_counter(), Client(f"http://127.0.0.1:{product.port}")
        ready = pool.submit(product.start)
        try:
            wait_for(lambda: browser.page_if_up("/login/"), 120, 0.02)
            seconds = time.perf_counter() - began
            yield ready.result(), seconds
        finally:
            product.stop()


def _note(figures: Figures, results: Results) -> None:
    figures.note(f"first start to first page, median of {STARTS}", results.start, "s")
    for name, milliseconds in results.calls.items():
        figures.note(name, milliseconds, "ms")
    if saving := results.saving:
        figures.note(f"{ANNOTATORS} annotators saving without pause", saving.per_second, "saves/s")
        figures.note("  their 95th percentile", saving.p95, "ms")
        figures.note("  their errors", saving.errors)


def _compare(figures: Figures, ours: Results, peers: list[Results]) -> None:
    figures.section("Times better than the better peer")
    figures.at_least("first start to first page", min(peer.start for peer in peers) / ours.start, 2)
    for name, theirs, target in TARGETS:
        best = min(peer.calls[theirs] for peer in peers if theirs in peer.calls)
        figures.at_least(name, best / ours.calls[name], target)
    assert ours.saving
    most = max(peer.saving.per_second for peer in peers if peer.saving)
    figures.at_least("saves a second", ours.saving.per_second / most, 20)
    figures.at_most("our errors while saving", ours.saving.errors, 0)
