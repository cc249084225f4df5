import json
from collections.abc import Iterator
from pathlib import Path

import click

from extraction import models
from extraction.errors import InputError
from extraction.identity import seen_by
from extraction.robustness.report import Report
from extraction.robustness.rows import ROWS, SEEDS, titles
from sciannot.cli._models import PATH, device_option, json_option, progress_bar, threads_option
from sciannot.cli._splits import read_splits, say_overlap
lazy from extraction.robustness.chart import chart
lazy from extraction.robustness.evaluation import evaluate


@click.command()
@click.argument("folders", metavar="MODEL...", nargs=-1, required=True, type=PATH)
@click.argument("gold", type=PATH)
@json_option
@click.option(
    "--rows", help="Such as typos,tense+ocr,length_over_50. By default, all of the paper's and pdf."
)
@click.option(
    "--seeds",
    type=click.IntRange(1, 100),
    default=SEEDS,
    show_default=True,
    help="Damaged copies for each row.",
)
@click.option(
    "--chart", "figure", type=click.Path(dir_okay=False, path_type=Path), help="Draw TC to this SVG file."
)
@threads_option
@device_option
def command(
    folders: tuple[Path, ...],
    gold: Path,
    as_json: bool,
    rows: str | None,
    seeds: int,
    figure: Path | None,
    threads: int | None,
    device: str | None,
) -> None:
    """Score each MODEL on damaged copies of the annotated documents in GOLD, and on their hard sentences.

    Of a whole dataset, only the test split is read.
    """
    keys = list(titles([key.strip() for key in rows.split(",")] if rows else ROWS))
    if figure and (figure.suffix.lower() != ".svg" or not figure.parent.is_dir()):
        raise InputError(f"{figure}: the chart needs a name that ends in .svg, in a folder that exists")
    cards = [models.read_card(folder) for folder in folders]
    documents = read_splits(gold, cards[0].schema, "test")[0].get("test", [])
    for folder in folders:
        say_overlap(documents, set(seen_by(folder)), f"what {folder} has learnt")
    if not any(document.events for document in documents):
        raise InputError(f"{gold} has no events to score against")

    names = [folder.resolve().name for folder in folders]
    if len(set(names)) < len(names):
        names = list(map(str, folders))
    loaded = {name: models.load_model(f, threads, device) for name, f in zip(names, folders, strict=True)}
    with progress_bar() as show:
        report = evaluate(loaded, documents, keys, seeds, show)
    for reason in dict.fromkeys(row.skipped for row in report.rows if row.skipped):
        skipped = ", ".join(row.key for row in report.rows if row.skipped == reason)
        click.echo(f"Skipped {skipped}: {reason}", err=True)
    click.echo(json.dumps(report.json(), indent=1) if as_json else "\n".join(_lines(report)).rstrip())
    if figure:
        figure.write_bytes(chart(report, "TC"))


def _lines(report: Report) -> Iterator[str]:
    for metric in report.metrics():
        found = any(cell.scores[metric].f1 for row in report.rows for cell in row.cells)
        yield report.table(metric).text() if found else f"{metric} is 0 in every row.\n"
    if report.seeds > 1:
        yield f"± is a 95% interval over {report.seeds} seeds."
    if len(report.models) > 1:
        yield f"p is from a paired test against {report.models[0]}, over {report.documents:,} documents."
    for number, name in enumerate(report.models):
        lost = [(row.title, e) for row in report.rows if row.cells for e in row.cells[number].examples[:1]]
        if lost:
            yield f"\nWhat broke for {name}"
        for title, example in lost:
            text = "".join(p.gap + (f"[{p.text}]" if p.mark else p.text) for p in example.damaged)
            yield f"  {title}: {example.event_type} “{example.trigger}” {example.fate} in: {' '.join(text.split())}"
