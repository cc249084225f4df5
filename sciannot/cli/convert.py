from collections.abc import Iterator
from pathlib import Path

import click
from msgspec.structs import replace

from extraction.events import Document
from extraction.formats.reading import Options, Reading, read
from extraction.formats.scievents import write_documents
from extraction.identity import Paper, text_hash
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
    papers: dict[str, Paper] = {}
    for record in reading:
        document = record.document
        paper, doc_id = Paper.of(text_hash(document.text), document.title), document.doc_id
        if not papers.get(doc_id, paper).is_same(paper):
            doc_id = paper.own_id(doc_id)
            click.echo(
                f"{record.file}: another paper has the id {document.doc_id}; kept as {doc_id}", err=True
            )
        if doc_id in papers:
            reading.leave_out(record, "an earlier record has its id, and its text or title")
        else:
            papers[doc_id] = paper
            yield replace(document, doc_id=doc_id)
