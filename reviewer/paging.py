"""Paging by cursor, which costs the same on the last page as on the first."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet

from reviewer.refusals import Invalid

PAGE_SIZE = 50

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Page(Generic[Row]):
    rows: list[Row]
    next_cursor: str | None


def paginate(rows: QuerySet[Row], cursor: str | None, *, order: str = "-pk") -> Page[Row]:
    """`order` names a unique column."""
    column = order.removeprefix("-")
    if cursor:
        try:
            rows = rows.filter(**{f"{column}__{'gt' if column == order else 'lt'}": cursor})
        except (ValidationError, ValueError):
            raise Invalid("The cursor is not one that this list gave out.") from None
    found = list(rows.order_by(order)[: PAGE_SIZE + 1])
    page = found[:PAGE_SIZE]
    return Page(page, str(getattr(page[-1], column)) if len(found) > PAGE_SIZE else None)


def pages_of_ids(rows: QuerySet[Any], size: int, *, newest_first: bool) -> Iterator[list[Any]]:
    """A query for each, so no cursor stays open."""
    order, beyond = ("-pk", "pk__lt") if newest_first else ("pk", "pk__gt")
    ids = rest = rows.order_by(order).values_list("pk", flat=True)
    while page := list(rest[:size]):
        yield page
        rest = ids.filter(**{beyond: page[-1]})
