"""Making the database ready for a command or the server."""

import os
import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from extraction.errors import InputError


def prepare_database() -> None:
    """Set Django up and migrate. Commands that start together take turns."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "sciannot.settings"
    django.setup()
    with FileLock(settings.HOME / "migrate.lock"):
        try:
            connection.ensure_connection()
        except DatabaseError as error:
            raise InputError(f"The database cannot be opened: {error}") from error
        if connection.vendor == "postgresql":
            # Other machines do not see our lock file. This lock lasts until the connection is closed.
            connection.cursor().execute("SELECT pg_advisory_lock(hashtext('sciannot migrate'))")
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        if later := set(applied) - set(executor.loader.disk_migrations):
            raise InputError(
                f"The database comes from a later release of SciAnnot (it has {'.'.join(min(later))})."
                " Upgrade, or restore an earlier backup into a new home."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if applied and settings.BACKUPS_KEPT:
                from sciannot.backups.automatic import back_up

                print(f"Upgrading the database. Its backup is {back_up('before-upgrade')}", file=sys.stderr)
            migrate()
        connection.close()


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
