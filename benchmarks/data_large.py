"""How the figures of `data` and `web` grow up to 250,000 documents. It needs 10 GB of disk."""

from pathlib import Path
from statistics import mean

from benchmarks.data_corpus import annotated
from benchmarks.data_server import Server, import_and_export, memory_of, query_times, server
from benchmarks.figures import Figures
from benchmarks.web_client import ANNOTATORS, keep_saving
from benchmarks.web_server import Campaign
from extraction.events import Document
from sciannot.paging import PAGE_SIZE

SMALL, LARGE = 25_000, 250_000
ROUNDS, CALLS, SAVING_SECONDS = 4, 50, 3


def run(shared: Path, figures: Figures) -> None:
    documents = annotated(shared)
    with server() as large:
        with server() as small:
            _grow(small, large, documents, figures)
        campaign = Campaign(large.product, "big", documents, ANNOTATORS)
        campaign.queue(LARGE // 10)
        with server() as usual:
            _compare(Campaign.of(usual.product, documents, ANNOTATORS), campaign, figures)


def _grow(small: Server, large: Server, documents: list[Document], figures: Figures) -> None:
    few = import_and_export(small, documents, SMALL, figures)
    many = import_and_export(large, documents, LARGE, figures)
    with memory_of(small.product.process.pid) as less, memory_of(large.product.process.pid) as more:
        times = {name: [few[name], many[name]] for name in few} | query_times(small, large)
    figures.section("Growth for ten times the documents")
    for name, (before, after) in times.items():
        figures.at_most(f"{name}: {before:.3g} s to {after:.3g} s", after / before, 10, "times")
    figures.note("the web server's peak memory over all queries", f"{max(less):.0f} to {max(more):.0f}", "MB")


def _compare(small: Campaign, large: Campaign, figures: Figures) -> None:
    figures.section(f"{large.size:,} documents against {small.size:,}, in turn {ROUNDS} times")
    rounds = [(small.calls(CALLS), large.calls(CALLS)) for _ in range(ROUNDS)]
    for name in rounds[0][0]:
        before, after = (mean(calls[name] for calls in side) for side in zip(*rounds, strict=True))
        figures.at_most(f"{name}: {before:.1f} ms to {after:.1f} ms", after / before, 1.5, "times")
    figures.note("the last page of the list", large.list_time([large.size // PAGE_SIZE] * CALLS), "ms")
    teams = small.savers(), large.savers()
    turns = [[keep_saving(savers, SAVING_SECONDS) for savers in teams] for _ in range(ROUNDS)]
    few, many = (mean(each.per_second for each in side) for side in zip(*turns, strict=True))
    figures.at_most(f"saves a second: {few:.0f} to {many:.0f}", few / many, 1.5, "times")
    figures.at_most("errors while saving", sum(each.errors for turn in turns for each in turn), 0)
