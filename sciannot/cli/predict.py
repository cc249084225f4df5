from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import click
from msgspec.structs import replace

from extraction import models
from extraction.errors import InputError
from extraction.events import Document, implicit_links
from extraction.formats.records import PREDICTED_KEY
from extraction.formats.scievents import write_documents
from sciannot.cli._models import PATH, device_option, progress_bar, threads_option
from sciannot.cli._splits import read_records


@click.command()
@click.argument("folder", metavar="MODEL", type=PATH)
@click.argument("source", metavar="INPUT", type=PATH)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The JSON file to write.",
)
@click.option("--threshold", type=float, help="The least confidence, from 0 to 1. By default, tuned on dev.")
@click.option("--precision", type=click.Choice(get_args(models.Precision)), help="By default, tuned on dev.")
@threads_option
@device_option
def command(
    folder: Path,
    source: Path,
    output: Path,
    threshold: float | None,
    precision: models.Precision | None,
    threads: int | None,
    device: str | None,
) -> None:
    """Extract events from the documents in INPUT, in any readable format, and write SciEvents JSON."""
    models.check_threshold(threshold)
    schema = models.read_card(folder).schema
    if output.is_file() and (output.samefile(source) or source.resolve() in output.resolve().parents):
        raise InputError(f"{output} is in the input, whose annotations would be lost; name another output")
    documents = [record.document for record in read_records(source, schema)[0]]
    if not documents:
        raise InputError(f"{source} holds no documents")

    def predicted() -> Iterator[Document]:
        model = models.load_model(folder, threads, device, precision)
        mark = {PREDICTED_KEY: folder.resolve().name}
        with progress_bar() as show:
            for done, document in enumerate(documents):
                show(done / len(documents), f"document {done + 1:,} of {len(documents):,}")
                events = implicit_links(model.analyse(document, threshold).events)
                yield replace(document, events=events, extra=document.extra | mark)

    count = write_documents(predicted(), output)
    click.echo(f"Wrote {count:,} document{'s' * (count > 1)} to {output}.")
