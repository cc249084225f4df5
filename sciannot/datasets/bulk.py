"""Writing many rows quickly."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.db.models import Model

from sciannot.pacing import batches

_MOST_VALUES = 999


@contextmanager
def room_for_a_batch() -> Iterator[None]:
    """A cache that holds a whole transaction of an import. Else SQLite writes and reads pages several times."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute("PRAGMA cache_size=-32000")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size={usual}")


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
