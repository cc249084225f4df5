"""What a model's help is worth, and how quickly it comes. The first run trains a model: about eleven minutes."""

import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from benchmarks.assist_mistakes import share_found
from benchmarks.assist_simulation import report_actions
from benchmarks.corpus import Corpus
from benchmarks.figures import Figures
from extraction.formats.scievents import event_records, write_documents
from extraction.models import load_model
from tests.product import Product, wait_for

SIZE, SEEDS, CALLS = 270, 5, 50


def run(shared: Path, figures: Figures) -> None:
    corpus = Corpus.read(shared, "cancer-genetics")
    folder = corpus.folder(SIZE)
    _serving(shared, corpus, folder, figures)

    figures.section("A simulated annotator, who knows the answers and does no reading")
    report_actions(corpus, [SIZE], figures, target=50)

    figures.section("Three mistakes planted in each of a fifth of cancer-genetics/test.json")
    shares = share_found(load_model(folder, threads=1), corpus.test, corpus.train, SEEDS)
    name = f"in the riskiest fifth (at random: 20), mean of {', '.join(f'{share:.0f}' for share in shares)}"
    figures.at_least(name, fmean(shares), 40, "%")


def _milliseconds(call: Callable[[Any], object], inputs: Iterable[Any]) -> list[float]:
    times = []
    for value in inputs:
        start = time.perf_counter()
        call(value)
        times.append(1000 * (time.perf_counter() - start))
    return times


def _serving(shared: Path, corpus: Corpus, folder: Path, figures: Figures) -> None:
    abstracts, queued = corpus.test[:CALLS], corpus.test[-1]
    with TemporaryDirectory() as scratch, Product(scratch) as product:
        data = shared / "data" / corpus.name
        write_documents([replace(queued, events=())], Path(scratch, "train.json"))
        product.cli("project", "create", "cg", "--schema", data / "ontology.json")
        product.cli("import", "cg", data / "train.json", data / "dev.json")
        product.cli("import", "cg", Path(scratch, "train.json"))
        director, annotator = (
            product.cli("user", "add", role, "--project", "cg", "--role", role, "--token")
            for role in ("director", "annotator")
        )

        def api(method: str, path: str, token: str = director, **body: Any) -> Any:
            path = path if path.startswith("/") else f"/api/projects/cg/{path}"
            status, answer = product.api(method, path, body or None, token)
            assert status < 300, answer
            return answer

        archive = shutil.make_archive(f"{scratch}/model", "zip", folder)
        product.shell(
            "from sciannot.assist.versions import start_upload\n"
            "from sciannot.projects.access import project_named\n"
            f"start_upload(project_named('cg'), None, open({archive!r}, 'rb'))"
        )
        wait_for(lambda: api("GET", "models/1/")["ready"], 600, pause=1)
        api("POST", "models/1/activate/")
        api("POST", "predict/", text="The first call loads the model.")
        draft = api("POST", "next/", annotator, task="annotate")
        path, events = f"/api/assignments/{draft['id']}/", event_records(queued.events, queued.tokens)

        def measure(state: str, limit: float) -> None:
            tokens = fmean(len(document.tokens) for document in abstracts)
            figures.section(f"Over HTTP and the embedded broker, {state}; abstracts of {tokens:.0f} tokens")
            times = _milliseconds(lambda document: api("POST", "predict/", text=document.text), abstracts)
            figures.at_most(f"predict, median of {len(times)}", median(times), limit, "ms")
            figures.note("predict, the slowest", max(times), "ms")
            triggers = [event.trigger for event in queued.events]
            times = _milliseconds(
                lambda words: api("POST", f"{path}completions/", annotator, trigger=words), triggers
            )
            figures.note(f"a trigger's completions, median of {len(times)}", median(times), "ms")
            times = _milliseconds(
                lambda _: draft.update(
                    api("PUT", f"{path}draft/", annotator, version=draft["version"], events=events)
                ),
                range(CALLS),
            )
            figures.note(f"saving a draft, median of {len(times)}", median(times), "ms")

        measure("at rest", 300)
        api("POST", "models/", minutes=10, afresh=True)
        wait_for(lambda: api("GET", "models/2/")["job"]["message"].startswith("Training"), 300, pause=1)
        measure("during a training run", 1000)
        assert api("GET", "models/2/")["job"]["state"] == "running"
