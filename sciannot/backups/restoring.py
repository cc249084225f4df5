"""Bringing a backup back."""

from datetime import datetime
from pathlib import Path

from django.conf import settings

from extraction.errors import InputError
from sciannot.accounts.models import User
from sciannot.backups.archive import checked_backup, load_backup
from sciannot.backups.automatic import back_up
from sciannot.jobs.models import live_workers
from sciannot.projects.models import Project
from sciannot.server.database import migrate
from sciannot.server.home import sole_use


def restore(path: Path, *, replace: bool) -> tuple[datetime, Path | None]:
    """When the backup was taken, and where the data that it replaced has been kept."""
    running = "SciAnnot is running on this data. Stop the server and every worker, then restore."
    with sole_use(settings.HOME, running), checked_backup(path) as (archive, manifest):
        if live_workers().exists():
            raise InputError(running)
        in_use = User.objects.exists() or Project.objects.exists()
        if in_use and not replace:
            raise InputError(
                "This installation holds accounts or projects. Restore into a new SCIANNOT_HOME or database,"
                " or add --replace, which backs the present data up first."
            )
        replaced = back_up("before-restore") if in_use else None
        load_backup(archive, manifest)
        migrate()
    return manifest.taken_at, replaced
