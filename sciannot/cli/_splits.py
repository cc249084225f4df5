"""Reading for the commands that train, predict and score, with a dataset's splits kept apart."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

import click

from extraction.events import SCIEVENTS, Document, Schema
from extraction.formats.reading import Record, read
from extraction.identity import text_hash


def read_records(path: Path, schema: Schema | None = None) -> tuple[list[Record], Schema | None]:
    """With the dataset's own schema. What is left out is said."""
    reading = read([path], schema=schema or SCIEVENTS)
    records = list(reading)
    if reading.report.left_out:
        click.echo("\n".join(reading.report.lines()), err=True)
    return records, reading.ontology


def read_splits(
    path: Path, schema: Schema | None, usual: str = "train"
) -> tuple[dict[str, list[Document]], Schema | None]:
    """The documents by split, and the dataset's own schema. One split alone counts as `usual`, whatever its name."""
    records, own_schema = read_records(path, schema)
    several = len({record.split for record in records}) > 1
    splits: dict[str, list[Document]] = defaultdict(list)
    for record in records:
        splits[(record.split if several else None) or usual].append(record.document)
    return splits, own_schema


def say_overlap(documents: Sequence[Document], learnt: Collection[str], name: str) -> None:
    if shared := sum(text_hash(document.text) in learnt for document in documents):
        click.echo(f"{shared:,} of the {len(documents):,} documents to score on are among {name}.", err=True)
