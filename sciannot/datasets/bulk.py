from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

_Item = TypeVar("_Item")


def batches(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def insert(like: Model, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows that differ from `like` in the named fields, whose values the driver must take as they are.

    `bulk_create` would prepare every field of every row, which takes longer than the rest of an import.
    """
    meta, quote = like._meta, connection.ops.quote_name
    fields = {field.name: field for field in meta.concrete_fields if field is not meta.auto_field}
    varying = [fields.pop(name) for name in names]
    same = [field.get_db_prep_save(field.pre_save(like, True), connection) for field in fields.values()]
    columns = [quote(str(field.column)) for field in (*varying, *fields.values())]
    marks = ", ".join(["%s"] * len(columns))
    sql = f"INSERT INTO {quote(meta.db_table)} ({', '.join(columns)}) VALUES ({marks})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [(*row, *same) for row in rows])
