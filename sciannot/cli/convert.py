from collections.abc import Iterator
from pathlib import Path

import click

from extraction.events import Document
from extraction.formats.reading import Options, Reading, read
from extraction.formats.scievents import write_documents
from sciannot.cli._reading import reading_options


@click.command()
@reading_options
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
def command(paths: tuple[Path, ...], options: Options, output: Path) -> None:
    """Convert files, folders or zip archives of any readable format to SciEvents JSON."""
    reading = read(paths, options)
    written = write_documents(_distinct(reading), output)
    for line in reading.report.lines():
        click.echo(line, err=True)
    click.echo(f"Wrote {written:,} documents to {output}.")


def _distinct(reading: Reading) -> Iterator[Document]:
    ids: set[str] = set()
    for record in reading:
        if record.document.doc_id in ids:
            reading.leave_out(record, "an earlier record has the same id")
        else:
            ids.add(record.document.doc_id)
            yield record.document
