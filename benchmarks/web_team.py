"""200 annotators on the services of docker-compose.yml, which share this machine with them."""

import tempfile
from pathlib import Path

from benchmarks.data_corpus import annotated
from benchmarks.figures import Figures
from benchmarks.web_client import keep_saving
from benchmarks.web_server import Campaign
from tests.deployment.cluster import Cluster
from tests.deployment.services import PostgreSQL, Redis

PEOPLE, SECONDS = 200, 30


def run(shared: Path, figures: Figures) -> None:
    documents = annotated(shared)
    with (
        tempfile.TemporaryDirectory(prefix="sciannot-bench-") as folder,
        PostgreSQL() as database,
        Redis() as broker,
        Cluster(folder, database, broker) as cluster,
    ):
        savers = Campaign.of(cluster, documents, PEOPLE).savers()
        figures.section(f"{PEOPLE} annotators who each save every two seconds for {SECONDS}, on PostgreSQL")
        saving = keep_saving(savers, SECONDS, every=2)
        figures.note("saves a second", saving.per_second)
        figures.note("a save, from when it was due: median", saving.median, "ms")
        figures.at_most("  95th percentile", saving.p95, 200, "ms")
        figures.at_most("errors", saving.errors, 0)
