from typing import Annotated

from django.core import paginator
from django.db.models import Model, QuerySet
from msgspec import Meta, Struct

PAGE_SIZE = 50
PageNumber = Annotated[int, Meta(ge=1, le=10**7)]


class Paging(Struct):
    page: PageNumber = 1


class Page[Row](Struct):
    """Up to 50 of `count` results."""

    count: int
    page: int
    results: list[Row]

    @property
    def pager(self) -> paginator.Page:
        """For templates/parts/pages.html."""
        return paginator.Paginator(range(self.count), PAGE_SIZE).get_page(self.page)


def one_page[Row: Model](rows: QuerySet[Row], page: int) -> tuple[int, QuerySet[Row]]:
    """How many rows there are, and those of one page."""
    return rows.count(), rows_on_page(rows, page)


def rows_on_page[Row: Model](rows: QuerySet[Row], page: int) -> QuerySet[Row]:
    # Skipping ids in an index is much cheaper than skipping whole, joined rows.
    ids = rows.values("pk")[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    return rows.model._default_manager.filter(pk__in=ids).order_by(*rows.query.order_by)
