"""Queries whose SQL is written once, for the calls that annotators wait for.

Django takes ten times longer to write a small query than the database takes to answer it.

    @prepared
    def _members(project_id: int) -> QuerySet[Member]:
        return Member.objects.filter(project=project_id)

    _members(project.pk)  # a list
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from inspect import signature
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import FETCH_ONE, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import get_related_populators


def prepared[**Values, Row](build: Callable[Values, QuerySet[Any, Row]]) -> Callable[Values, list[Row]]:
    """`build` is called once, with blanks, so it may use its arguments only as values in filters.

    They are integers or strings, given by position. It gives whole models, or the tuples of `values_list`.
    """

    @cache
    def query() -> _Query:
        blanks: Any = [RawSQL("%s", [_Blank(place)]) for place in range(len(signature(build).parameters))]
        return _Query(build(*blanks))  # type: ignore[call-arg]

    def rows(*values: Values.args, **_: Values.kwargs) -> list[Row]:
        return query().rows(values)

    return rows


@dataclass(frozen=True)
class _Blank:
    place: int


class _Query:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = compiler.as_sql()
        columns = [column for column, *_ in compiler.select]
        self._compiler, self._converters = compiler, compiler.get_converters(columns)
        self._model = None if queryset.query.values_select else queryset.model
        if self._model:
            self._names = [columns[place].target.attname for place in compiler.klass_info["select_fields"]]
            self._related = get_related_populators(
                compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS, FETCH_ONE
            )

    def rows(self, values: tuple[Any, ...]) -> list[Any]:
        if any(isinstance(value, int) and abs(value) >= 2**63 for value in values):
            return []  # SQLite would refuse such a number, and no row holds one
        with connection.cursor() as cursor:
            cursor.execute(
                self._sql, [values[p.place] if isinstance(p, _Blank) else p for p in self._parameters]
            )
            rows = cursor.fetchall()
        return list(map(self._built, self._compiler.apply_converters(rows, self._converters)))

    def _built(self, row: list[Any]) -> Any:
        if not self._model:
            return tuple(row)
        instance = self._model.from_db(DEFAULT_DB_ALIAS, self._names, row[: len(self._names)])
        for related in self._related:
            related.populate(row, instance)
        return instance
