"""Making the database ready for a command or the server."""

import os
import sys
from importlib.util import find_spec

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock
lazy from botocore.exceptions import BotoCoreError, ClientError

from extraction.errors import InputError
lazy from sciannot.backups.automatic import back_up


def prepare_database() -> None:
    """Set Django up and migrate. Commands that start together take turns."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "sciannot.settings"
    _set_up()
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
                print(f"Upgrading the database. Its backup is {back_up('before-upgrade')}", file=sys.stderr)
            migrate()
        connection.close()


def _set_up() -> None:
    """Set Django up, or name the setting that is wrong."""
    for variable, module, extra in (
        ("DATABASE_URL", "psycopg", "postgres"),
        ("SCIANNOT_S3_BUCKET", "boto3", "s3"),
    ):
        if os.environ.get(variable) and not find_spec(module):
            raise InputError(f"{variable} needs {module}, which comes with the `{extra}` extra.")
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        raise InputError(f"An environment variable is wrong: {error.__cause__ or error}") from error
    if bucket := os.environ.get("SCIANNOT_S3_BUCKET"):
        try:
            default_storage.listdir("none")
        except (BotoCoreError, ClientError, ValueError) as error:
            raise InputError(f"The bucket {bucket} cannot be read: {error}") from error


def migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
