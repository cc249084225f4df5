from pathlib import Path

import click
import msgspec

from extraction.events.statistics import statistics_of
from extraction.formats.reading import Options, read
from extraction.formats.statistics_tables import statistics_tables
from sciannot.cli._reading import reading_options


@click.command()
@reading_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
def command(paths: tuple[Path, ...], options: Options, as_json: bool) -> None:
    """Count the documents, events and complex forms in files of any readable format."""
    reading = read(paths, options)
    statistics = statistics_of(record.document for record in reading)
    for line in reading.report.lines():
        click.echo(line, err=True)
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(statistics)))
    else:
        tables = statistics_tables("These files", statistics).values()
        click.echo("\n".join(table.text() for table in tables if table.rows), nl=False)
