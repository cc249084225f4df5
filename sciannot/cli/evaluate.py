import json
from collections.abc import Sequence
from pathlib import Path

import click

from extraction.events.evaluation import Evaluation, evaluate, over_runs
from extraction.events.scores import METRICS, Annotation, score_by_form
from extraction.formats.predictions import read_predictions
from extraction.formats.tables import Table
from sciannot.cli._models import PATH, json_option
from sciannot.cli._splits import read_records

_RATES = ("precision", "recall", "f1")


@click.command()
@click.argument("gold", type=PATH)
@click.argument("predicted", nargs=-1, required=True, type=PATH)
@json_option
def command(gold: Path, predicted: tuple[Path, ...], as_json: bool) -> None:
    """Score PREDICTED against GOLD, in percent. Several files give the mean and the standard deviation."""
    documents = [record.document for record in read_records(gold)[0]]
    if not any(document.events for document in documents):
        click.echo(f"{gold} has no events, so every score is 0. The gold file comes first.", err=True)
    annotations, runs = [document.events for document in documents], []
    for path in predicted:
        found = read_predictions(path, documents)
        if missing := found.count(None):
            click.echo(
                f"{path} has nothing for {missing:,} of {len(found):,} documents; they count as missed.",
                err=True,
            )
        runs.append(evaluate(annotations, [events or () for events in found]))
    result = runs[0] if len(runs) == 1 else over_runs(runs)
    click.echo(json.dumps(result, indent=1) if as_json else _tables(result, annotations))


def _tables(result: Evaluation, gold: Sequence[Annotation]) -> str:
    """Forms that gold lacks are left out, since their 0 would read as a failure."""

    def cell(*path: str) -> str:
        mean, spread = result, result.get("spread")
        for key in path:
            mean, spread = mean[key], spread and spread[key]
        return f"{mean:.2f}" if spread is None else f"{mean:.2f} ± {spread:.2f}"

    overall = [[metric, *(cell(metric, rate) for rate in _RATES)] for metric in METRICS]
    tables = [Table("Scores", ["", "precision", "recall", "F1"], overall)]
    forms = [form for form, scores in score_by_form(gold, [()] * len(gold)).items() if scores["AC"].gold]
    for key, title, names in (
        ("types", "F1 by event type", result["types"]),
        ("forms", "F1 on complex forms", forms),
    ):
        rows = [[name, cell(key, name, "TC", "f1"), cell(key, name, "AC", "f1")] for name in names]
        tables.append(Table(title, ["", "TC", "AC"], rows))
    return "\n".join(table.text() for table in tables if table.rows).rstrip()
