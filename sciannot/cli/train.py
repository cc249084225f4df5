from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from extraction import models
from extraction.errors import InputError
from extraction.events import SCIEVENTS, Document, Schema, validate
from extraction.exceeds.settings import PRESETS
from extraction.formats.reading import read
from extraction.formats.scievents import read_schema

_PATH = click.Path(path_type=Path)
_POSITIVE = click.IntRange(min=1)
_PROBLEMS_SHOWN = 5
_PARTS = ("biaffine", "biattention", "distances", "attention")


def _settings(context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write NAME=VALUE, such as dropout=0.3")
    return {name: value for name, _, value in (pair.partition("=") for pair in pairs)}


@click.command()
@click.argument("train", type=_PATH)
@click.option("--dev", type=_PATH, help="Documents to choose on. By default, a tenth of TRAIN.")
@click.option("--schema", "ontology", type=_PATH, help="An ontology.json. By default, SciEvents.")
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--minutes", type=click.FloatRange(min=0, min_open=True), help="Stop after this time.")
@click.option("--epochs", type=_POSITIVE, help="Stop after this many passes over TRAIN.")
@click.option("--steps", type=_POSITIVE, help="Stop after this many batches.")
@click.option("--model", "kind", type=click.Choice(list(models.KINDS)), default="exceeds", show_default=True)
@click.option("--preset", help=f"One of {', '.join(PRESETS)}. By default fast, or accurate on a GPU.")
@click.option("--encoder", help="A Hugging Face model, by name or folder, in place of the preset's.")
@click.option("--no-biaffine", is_flag=True, help="Leave the Biaffine out.")
@click.option("--no-biattention", is_flag=True, help="Leave the BiAttention out.")
@click.option("--no-distances", is_flag=True, help="Leave the detector's multi-order distance labels out.")
@click.option("--no-attention", is_flag=True, help="Leave the detector's attention on edges out.")
@click.option("--vectors", type=click.Path(), help="GloVe or word2vec text for the detector to start from.")
@click.option("--noise", type=click.FloatRange(0, 1), help="The share of documents to damage in each epoch.")
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_settings, help="Change a setting."
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@click.option("--threads", type=click.IntRange(1, 1024), help="By default, one for each core.")
@click.option("--device", help="Such as cpu or cuda:1. By default a GPU, if there is one.")
@click.option("--start-from", type=_PATH, help="Train this earlier model further.")
@click.option(
    "--resume", is_flag=True, help="Go on from the checkpoint that a stopped run left in the output."
)
def command(
    train: Path,
    dev: Path | None,
    ontology: Path | None,
    output: Path,
    settings: dict[str, Any],
    **choices: Any,
) -> None:
    """Train a model on the annotated documents in TRAIN, and write it to a folder."""
    schema = read_schema(ontology) if ontology else SCIEVENTS
    documents, dev_documents = _documents(train, schema), _documents(dev, schema) if dev else []
    settings |= {part: 0 for part in _PARTS if choices.pop(f"no_{part}")}
    settings |= {name: value for name in ("vectors", "noise") if (value := choices.pop(name)) is not None}
    run = models.Run(settings=settings, **choices)

    with tqdm(total=1, bar_format="{percentage:3.0f}% {bar} {desc}", disable=None, leave=False) as bar:

        def report(progress: models.Progress) -> None:
            place = f"{progress.seconds:.0f} s, epoch {progress.epoch}, step {progress.step:,}"
            bar.set_description_str(f"{place}, loss {progress.loss:.3f}", refresh=False)
            bar.update(progress.fraction - bar.n)
            if progress.scores:
                with bar.external_write_mode():
                    click.echo(f"{progress.fraction:4.0%}  {place}: dev {_line(progress.scores)}", err=True)

        card = models.train(documents, dev_documents, schema, output, run, report)
    click.echo(f"Wrote the model to {output}. F1 on dev: {_line(card.scores)}")


def _documents(path: Path, schema: Schema) -> Sequence[Document]:
    """The documents of `path`, after a word on what was left out and on what breaks the schema."""
    reading = read([path], schema=schema)
    documents = reading.documents()
    if not documents:
        raise InputError(f"{path} holds no documents")
    if not any(event.type in schema.event_types for document in documents for event in document.events):
        raise InputError(f"{path} has no event of a type that the schema knows; is --schema the right one?")
    if reading.report.left_out:
        click.echo("\n".join(reading.report.lines()), err=True)
    problems = [
        (document.doc_id, problem)
        for document in documents
        for problem in validate(document.events, schema, len(document.tokens), document.tokens)
    ]
    if problems:
        rules = Counter(problem.rule for _, problem in problems)
        counts = ", ".join(f"{count:,} {rule.replace('_', ' ')}" for rule, count in rules.most_common())
        click.echo(f"{path} breaks the schema ({counts}). The model predicts only what is valid.", err=True)
        for doc_id, problem in problems[:_PROBLEMS_SHOWN]:
            click.echo(f"  {doc_id}: {problem.message}", err=True)
    return documents


def _line(scores: dict[str, float]) -> str:
    return "  ".join(
        f"{metric} {scores[metric]:.1f}" for metric in ("TI", "TC", "AI", "AC", "EC") if metric in scores
    )
