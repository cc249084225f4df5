from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import replace
from tqdm import tqdm

from extraction import models
from extraction.errors import InputError
from extraction.events import Document, implicit_links
from extraction.formats.reading import read
from extraction.formats.records import PREDICTED_KEY
from extraction.formats.scievents import write_documents


@click.command()
@click.argument("folder", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("source", metavar="INPUT", type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--threshold", type=click.FloatRange(0, 1), help="The least confidence. By default, tuned on dev."
)
@click.option(
    "--precision", type=click.Choice(["int8", "bfloat16", "float32"]), help="By default, tuned on dev."
)
@click.option("--threads", type=click.IntRange(1, 1024), help="By default, one for each core.")
@click.option("--device", help="Such as cpu or cuda:1. By default a GPU, if there is one.")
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
    reading = read([source], schema=models.read_card(folder).schema)
    documents = reading.documents()
    if reading.report.left_out:
        click.echo("\n".join(reading.report.lines()), err=True)
    if not documents:
        raise InputError(f"{source} holds no documents")
    if output.is_file() and (output.samefile(source) or source.resolve() in output.resolve().parents):
        raise InputError(f"{output} is in the input, whose annotations would be lost; name another output")

    def predicted() -> Iterator[Document]:
        model = models.load_model(folder, threads, device, precision)
        for document in tqdm(documents, unit="document", disable=None, leave=False):
            events = implicit_links(model.analyse(document, threshold).events)
            yield replace(
                document, events=events, extra=document.extra | {PREDICTED_KEY: folder.resolve().name}
            )

    click.echo(f"Wrote {write_documents(predicted(), output):,} documents to {output}.")
