from pathlib import Path

import click
lazy from django.conf import settings

from sciannot.cli import database
lazy from sciannot.accounts.models import User
lazy from sciannot.backups.archive import write_backup
lazy from sciannot.projects.models import Project


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Copy the database, the files and the models into FILE, a zip. SciAnnot may be running."""
    if file.exists() and not file.is_file():
        raise click.ClickException(f"{file} exists and is no backup, so it is left alone.")
    database()
    projects, accounts = Project.objects.count(), User.objects.count()
    if not projects and not accounts:
        # As under cron with the wrong environment, where an empty backup would replace a good one.
        raise click.ClickException(
            f"There is nothing to back up in {settings.HOME}. Are SCIANNOT_HOME and DATABASE_URL right?"
        )
    file.parent.mkdir(parents=True, exist_ok=True)
    write_backup(file)
    click.echo(
        f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB). Projects: {projects}. Accounts: {accounts}."
    )
