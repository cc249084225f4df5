"""Making the database ready for a command or the server."""

import os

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
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        connection.close()
