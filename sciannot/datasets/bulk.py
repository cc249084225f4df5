"""Writing many rows quickly."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any

from django.db import connection
from django.db.models import Model

from sciannot.pacing import batches

_MOST_VALUES = 999


def write_batches[Batch](prepared: Iterable[Batch], write: Callable[[Batch], None]) -> None:
    """`write` is one transaction, of rows that a power cut may undo until the next ordinary commit.

    While the next batch is prepared, another core syncs SQLite's log and copies it into the database.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        for batch in prepared:
            write(batch)
        return
    # The cache holds a whole transaction. Else SQLite writes and reads pages several times.
    settings = _pragmas(cache_size=-32000, synchronous="NORMAL", wal_autocheckpoint=0)
    with settings, ThreadPoolExecutor(1) as aside:
        copying = None
        for batch in prepared:
            if copying:
                copying.result()  # or on a slow disk the log would grow without bound
            write(batch)
            copying = aside.submit(_checkpoint)


def _checkpoint() -> None:
    with closing(connection), connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


@contextmanager
def _pragmas(**values: int | str) -> Iterator[None]:
    with connection.cursor() as cursor:
        usual = {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in values}
        try:
            for name, value in values.items():
                cursor.execute(f"PRAGMA {name}={value}")
            yield
        finally:
            for name, value in usual.items():
                cursor.execute(f"PRAGMA {name}={value}")


def insert(like: Model, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows that differ from `like` in the named fields, whose values the driver must take as they are.

    `bulk_create` would prepare every field of every row, which takes longer than the rest of an import.
    """
    meta, quote = like._meta, connection.ops.quote_name
    fields = {field.name: field for field in meta.concrete_fields if field is not meta.auto_field}
    varying = [fields.pop(name) for name in names]
    same = [field.get_db_prep_save(field.pre_save(like, True), connection) for field in fields.values()]
    columns = [quote(str(field.column)) for field in (*varying, *fields.values())]
    start = f"INSERT INTO {quote(meta.db_table)} ({', '.join(columns)}) VALUES "
    marks = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        # Many rows in a statement, since SQLite's word index writes a segment for each statement.
        for batch in batches(rows, _MOST_VALUES // len(columns)):
            values = [value for row in batch for value in (*row, *same)]
            cursor.execute(start + ", ".join([marks] * len(batch)), values)
