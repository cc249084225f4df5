import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
lazy from tqdm import tqdm

from extraction import models
from extraction.errors import InputError
from extraction.events import SCIEVENTS, Document, Schema, validate
from extraction.events.scores import PAPER_METRICS
from extraction.exceeds.settings import PRESETS
from extraction.formats.scievents import read_schema
from extraction.gcn.settings import KIND as DETECTOR
from extraction.identity import text_hash
from sciannot.cli._models import PATH, device_option, progress_bar, threads_option
from sciannot.cli._splits import read_splits, say_overlap

_POSITIVE = click.IntRange(min=1)
_PROBLEMS_SHOWN = 5


def _settings(context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write NAME=VALUE, such as dropout=0.3")
    return {name: value for name, _, value in (pair.partition("=") for pair in pairs)}


@click.command()
@click.argument("train", type=PATH)
@click.option("--dev", type=PATH, help="Documents to choose on. By default, a tenth of TRAIN.")
@click.option(
    "--schema", "ontology", type=PATH, help="An ontology.json. By default TRAIN's own, or else SciEvents."
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The model's folder.",
)
@click.option("--minutes", type=click.FloatRange(min=0, min_open=True), help="Stop after this time.")
@click.option("--epochs", type=_POSITIVE, help="Stop after this many passes over TRAIN.")
@click.option("--steps", type=_POSITIVE, help="Stop after this many batches.")
@click.option(
    "--model",
    "kind",
    type=click.Choice(list(models.KINDS)),
    default="exceeds",
    show_default=True,
    help=f"{DETECTOR} is the detector, which finds only triggers.",
)
@click.option("--preset", help=f"For exceeds: {', '.join(PRESETS)}. By default fast, or accurate on a GPU.")
@click.option("--encoder", help="A Hugging Face model, by name or folder, in place of the preset's.")
@click.option("--no-biaffine", is_flag=True, help="Leave the Biaffine out.")
@click.option("--no-biattention", is_flag=True, help="Leave the BiAttention out; fast has none.")
@click.option("--no-distances", is_flag=True, help="Leave the detector's multi-order distance labels out.")
@click.option("--no-attention", is_flag=True, help="Leave the detector's attention on edges out.")
@click.option("--vectors", type=click.Path(), help="GloVe or word2vec text for the detector to start from.")
@click.option("--noise", type=click.FloatRange(0, 1), help="The share of documents to damage in each epoch.")
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_settings, help="Change a setting."
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@threads_option
@device_option
@click.option("--start-from", type=PATH, help="Train this earlier model further.")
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
    """Train a model on the annotated documents in TRAIN, and write it to a folder.

    TRAIN may be a whole dataset, as a folder or a zip: its dev split and ontology.json are then used, and its
    test split is left alone.
    """
    for part in ("biaffine", "biattention", "distances", "attention"):
        if choices.pop(f"no_{part}"):
            settings[part] = 0
    settings |= {name: value for name in ("vectors", "noise") if (value := choices.pop(name)) is not None}
    run = models.Run(settings=settings, **choices)
    models.check_run(run, output)
    schema, documents, dev_documents = _material(train, dev, ontology)

    def line(scores: dict[str, float]) -> str:
        metrics = ("TI", "TC") if run.kind == DETECTOR else PAPER_METRICS
        return "  ".join(f"{metric} {scores[metric]:.1f}" for metric in metrics)

    with progress_bar() as show:

        def report(progress: models.Progress) -> None:
            place = f"{progress.seconds:.0f} s, epoch {progress.epoch}, step {progress.step:,}"
            show(progress.fraction, f"{place}, loss {progress.loss:.3f}")
            if progress.scores:
                tqdm.write(f"{progress.fraction:4.0%}  {place}: dev {line(progress.scores)}", sys.stderr)

        card = models.train(documents, dev_documents, schema, output, run, report)
    click.echo(f"Wrote the model to {output}. F1 on dev: {line(card.scores)}")


def _material(
    train: Path, dev: Path | None, ontology: Path | None
) -> tuple[Schema, list[Document], list[Document]]:
    schema = read_schema(ontology) if ontology else None
    splits, own_schema = read_splits(train, schema)
    schema = schema or own_schema or SCIEVENTS
    documents, held = splits.pop("train", []), splits.pop("dev", [])
    if "test" in splits:
        click.echo("Left out the test split.", err=True)
    _check(documents, train, schema)
    if dev:
        held = read_splits(dev, schema, "dev")[0].get("dev", [])
    if dev or held:
        _check(held, dev or train, schema)
    say_overlap(held, {text_hash(document.text) for document in documents}, "the training documents")
    return schema, documents, held


def _check(documents: Sequence[Document], path: Path, schema: Schema) -> None:
    """Refuse what nothing can be learnt from, and say what breaks the schema."""
    if not documents:
        raise InputError(f"{path} holds no documents")
    if not any(event.type in schema.event_types for document in documents for event in document.events):
        raise InputError(f"{path} has no event of a type that the schema knows; is --schema the right one?")
    problems = [
        (document.doc_id, problem)
        for document in documents
        for problem in validate(document.events, schema, len(document.tokens), document)
    ]
    if problems:
        rules = Counter(problem.rule for _, problem in problems)
        counts = ", ".join(f"{count:,} {rule.replace('_', ' ')}" for rule, count in rules.most_common())
        click.echo(f"{path} breaks the schema ({counts}). The model predicts only what is valid.", err=True)
        for doc_id, problem in problems[:_PROBLEMS_SHOWN]:
            click.echo(f"  {doc_id}: {problem.message}", err=True)
