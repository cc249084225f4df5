from pathlib import Path

import click

from sciannot.cli import database
lazy from sciannot.backups.restoring import restore


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--replace", is_flag=True, help="Replace the accounts and projects here, after backing them up."
)
def command(file: Path, replace: bool) -> None:
    """Bring back the backup FILE, into SQLite or PostgreSQL. SciAnnot must be stopped."""
    database()
    taken_at, replaced = restore(file, replace=replace)
    click.echo(f"Restored the backup of {taken_at:%Y-%m-%d %H:%M} UTC.")
    if replaced:
        click.echo(f"The data that it replaced is in {replaced}")
