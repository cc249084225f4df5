"""The database's rows, in a form that is the same for SQLite and PostgreSQL.

Tables are described by the migrations that have been applied, not by today's models, so a database can be
copied before it is migrated and a copy from an earlier release can be loaded.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from sciannot.pacing import batches

Migration = tuple[str, str]
Table = type[models.Model]

_BATCH = 500
# Logins are signed with a key that stays behind, and a worker's row only says that it is alive.
# The census counts the documents again as they are loaded.
_TRANSIENT = {"sessions.Session", "jobs.Worker", "corpus.Census"}
# Fields whose values both databases take as they are in the backup.
_PLAIN = (
    *(models.BinaryField, models.BooleanField, models.CharField, models.FloatField),
    *(models.ForeignKey, models.IntegerField, models.JSONField, models.TextField),
)


def applied_migrations() -> list[Migration]:
    return sorted(MigrationLoader(connection).applied_migrations)


def tables_after(migrations: Sequence[Migration]) -> list[Table]:
    state = MigrationLoader(None).project_state(list(migrations))  # type: ignore[arg-type, unused-ignore]
    return [m for m in state.apps.get_models(include_auto_created=True) if m._meta.label not in _TRANSIENT]


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read in the block sees the database as it stood at the start. Nobody has to wait."""
    isolation = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    # Not `atomic`, which takes SQLite's one write lock.
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            cursor.execute("SELECT count(*) FROM django_migrations")
            cursor.fetchall()
            yield
        finally:
            cursor.execute("ROLLBACK")


def _fields(table: Table) -> list[Any]:
    return sorted(table._meta.concrete_fields, key=lambda field: field.name)


def read_batches(table: Table) -> Iterator[bytes]:
    """All the rows, a few hundred at a time, as MessagePack. JSON stays text, since it can hold more than that."""
    columns = [
        Cast(f.attname, models.TextField()) if isinstance(f, models.JSONField) else f.attname
        for f in _fields(table)
    ]
    rows = table._base_manager.order_by("pk").values_list(*columns)
    return map(msgspec.msgpack.encode, batches(rows.iterator(_BATCH), _BATCH))


def write_batch(table: Table, batch: bytes) -> None:
    """Insert rows as they were. The ORM would stamp them with the present time."""
    database, fields = connections["default"], _fields(table)
    columns = ", ".join(database.ops.quote_name(field.column) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    rows = msgspec.msgpack.decode(batch)
    for place, field in enumerate(fields):
        if not isinstance(field, _PLAIN):
            for row in rows:
                row[place] = field.get_db_prep_save(row[place], database)
    with database.cursor() as cursor:
        cursor.executemany(f'INSERT INTO "{table._meta.db_table}" ({columns}) VALUES ({places})', rows)


@contextmanager
def rebuilt(migrations: Sequence[Migration]) -> Iterator[list[Table]]:
    """Replace the database by the empty tables of `migrations`, to be filled in one transaction."""
    _drop_tables()
    executor = MigrationExecutor(connection)
    steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [(step, back) for step, back in steps if (step.app_label, step.name) in migrations])
    tables = tables_after(migrations)
    with transaction.atomic(), connection.cursor() as cursor:
        with _census_afterwards():
            yield tables
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
    connection.cursor().execute("ANALYZE" if connection.vendor == "postgresql" else "PRAGMA wal_checkpoint")


@contextmanager
def _census_afterwards() -> Iterator[None]:
    """In one transaction of PostgreSQL, each update of a row takes longer than the last, so count only once."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE corpus_document DISABLE TRIGGER USER")
        yield
        connection.check_constraints()  # no table can be altered while checks of it are pending
        cursor.execute("ALTER TABLE corpus_document ENABLE TRIGGER USER")
        cursor.execute(
            "INSERT INTO corpus_census (project_id, state, documents)"
            " SELECT project_id, state, count(*) FROM corpus_document GROUP BY project_id, state"
        )


def _drop_tables() -> None:
    """Drop our tables, and leave any others that share a PostgreSQL database."""
    ours = {*connection.introspection.django_table_names(), "django_migrations"}
    if connection.vendor == "sqlite":
        ours.add("datasets_wordindex")
    cascade = "CASCADE" if connection.vendor == "postgresql" else ""
    with connection.schema_editor() as editor:
        for name in ours:
            editor.execute(f'DROP TABLE IF EXISTS "{name}" {cascade}')
