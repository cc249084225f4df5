"""EXCEEDS' F1 on the test files, through `sciannot train` and `sciannot predict`. It takes 100 minutes.

For one run: `python -m benchmarks.model_accuracy SHARED NAME FOLDER [OPTIONS OF TRAIN]`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import Figures
from extraction.events import score
from extraction.events.scores import score_by_form
from extraction.formats.scievents import read_documents, write_documents
from extraction.models import read_card


class Trial(NamedTuple):
    corpus: str
    options: str
    targets: dict[str, float]
    documents: int | None = None


_ABLATION = "--steps 500 --set biaffine=32 --set biattention=32"
TRIALS = {
    "2-minutes": Trial("cancer-genetics", "--minutes 2", {"TC": 68, "AC": 33}, documents=25),
    "10-minutes": Trial("cancer-genetics", "--minutes 10", {"TC": 79, "AC": 55, "EC": 56}),
    "phee": Trial("phee", "--minutes 10", {"AC": 46, "AC, inconsecutive": 15}),
    "all-parts": Trial("cancer-genetics", _ABLATION, {}),
    "no-biaffine": Trial("cancer-genetics", f"{_ABLATION} --no-biaffine", {}),
    "no-biattention": Trial("cancer-genetics", f"{_ABLATION} --no-biattention", {}),
    "60-minutes": Trial(
        "cancer-genetics",
        "--minutes 60 --encoder sentence-transformers/all-mpnet-base-v2",
        {"TC": 81, "AC": 60, "EC": 60},
    ),
}


def run(shared: Path, figures: Figures) -> None:
    for name in TRIALS:
        with tempfile.TemporaryDirectory() as folder:
            measure(shared, name, Path(folder), figures)


def measure(shared: Path, name: str, folder: Path, figures: Figures, more: Sequence[str] = ()) -> None:
    trial = TRIALS[name]
    data, model, options = shared / "data" / trial.corpus, folder / "model", [*trial.options.split(), *more]
    figures.section(f"{name}: {trial.corpus}, {' '.join(options)}")
    folder.mkdir(parents=True, exist_ok=True)
    write_documents(read_documents(data / "train.json")[: trial.documents], folder / "train.json")
    started = time.monotonic()
    inputs = [folder / "train.json", "--dev", data / "dev.json", "--schema", data / "ontology.json"]
    _sciannot("train", *inputs, "-o", model, *options)
    card = read_card(model)
    if "--minutes" in options:
        budget = 60 * float(options[options.index("--minutes") + 1])
        figures.at_most("the whole command, beyond its budget", time.monotonic() - started - budget, 60, "s")
    for key in ("seconds", "cpu_seconds", "steps", "epochs"):
        figures.note(key.replace("_", " "), card.training[key])

    gold = [document.events for document in read_documents(data / "test.json")]
    predicted = {}
    for precision in dict.fromkeys([card.decoding["precision"], "float32"]):
        output = folder / f"{precision}.json"
        _sciannot("predict", model, data / "test.json", "-o", output, "--precision", precision)
        predicted[precision] = [document.events for document in read_documents(output)]
    default, exact = predicted[card.decoding["precision"]], predicted["float32"]
    scores = {metric: result.f1 for metric, result in score(gold, default).items()}
    scores |= {
        f"AC, {form}": row["AC"].f1 for form, row in score_by_form(gold, default).items() if row["AC"].gold
    }
    for metric, value in scores.items():
        if metric in trial.targets:
            figures.at_least(metric, value, trial.targets[metric])
        else:
            figures.note(metric, value)
    if default is not exact:
        both = score(exact, default)
        figures.at_least(
            f"{card.decoding['precision']}: tuples shared with float32", (both["TC"] + both["AC"]).f1, 95, "%"
        )
        figures.at_most("AC lost against float32", score(gold, exact)["AC"].f1 - scores["AC"], 0.5)


def _sciannot(*arguments: object) -> None:
    subprocess.run(
        [sys.executable, "-m", "sciannot.cli", *map(str, arguments)], check=True, stdout=sys.stderr
    )


if __name__ == "__main__":
    measure(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]), Figures(), sys.argv[4:])
