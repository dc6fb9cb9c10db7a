"""Reading a whole database quickly. Making model instances would take most of the time.

Both databases give the same values: a UUID as its usual text, a moment in UTC, JSON parsed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import make_dataclass
from datetime import datetime
from functools import cache, partial
from inspect import getmembers_static
from itertools import starmap
from typing import Any, TypeVar

import orjson
from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models import F, Func, QuerySet, Subquery

from spans.cursors import stored_type

Row = Any  # A tuple, of as many values as there are columns.
M = TypeVar("M", bound=models.Model)

CHUNK, BULKY_CHUNK = 500, 2

_AS_TEXT = {
    "postgresql": {"UUIDField": "{0}::text", "DateTimeField": "{0}::text"},
    "sqlite": {
        "UUIDField": (
            "substr({0}, 1, 8) || '-' || substr({0}, 9, 4) || '-' || substr({0}, 13, 4)"
            " || '-' || substr({0}, 17, 4) || '-' || substr({0}, 21)"
        ),
        "DateTimeField": "{0} || '+00:00'",
    },
}
_PARSERS: dict[str, Callable[[str], object]] = {
    "DateTimeField": datetime.fromisoformat,
    "JSONField": orjson.loads,
}


class Unreadable(Exception):
    """SQLite lets any text into any column."""


def plain_rows(
    rows: QuerySet[Any],
    columns: Sequence[str],
    *,
    bulky: bool = False,
    also: Subquery | None = None,
) -> Iterator[Row]:
    """Like `values_list(*columns).iterator()`, and several times as fast. `also` comes last."""
    kinds = [stored_type(rows.model._meta.get_field(column)) for column in columns]
    selected = rows.values_list(*map(_selected, columns, kinds), *([also] if also else []))
    parsers = [(at, _PARSERS[kind]) for at, kind in enumerate(kinds) if kind in _PARSERS]
    try:
        statement = selected.query.sql_with_params()
    except EmptyResultSet:  # As for `pk__in=[]`.
        return
    with connection.chunked_cursor() as cursor:
        cursor.execute(*statement)
        while chunk := cursor.fetchmany(BULKY_CHUNK if bulky else CHUNK):
            try:
                yield from _parsed(chunk, parsers) if parsers else chunk
            except ValueError as error:
                raise Unreadable(f"A value of a {rows.model.__name__} row: {error}") from error


def stand_ins(rows: QuerySet[M], *columns: str) -> list[M]:
    """Plain objects with a model's columns and properties, to give to pure functions.

    As with `only`, reading a column that is not named here costs a query.
    """
    columns = tuple(dict.fromkeys([rows.model._meta.pk.attname, *columns]))
    return list(starmap(_stand_in(rows.model, columns), plain_rows(rows, columns)))


@cache
def _stand_in(model: type[models.Model], columns: tuple[str, ...]) -> Any:
    properties = dict(getmembers_static(model, lambda member: isinstance(member, property)))
    for column in {field.attname for field in model._meta.fields}.difference(columns):
        properties[column] = property(partial(_deferred, model, column))
    return make_dataclass(model.__name__, columns, namespace=properties, eq=False)


def _deferred(model: type[models.Model], column: str, stand_in: object) -> object:
    pk = getattr(stand_in, model._meta.pk.attname)
    ((value,),) = plain_rows(model._default_manager.filter(pk=pk), [column])
    return value


def _selected(column: str, kind: str) -> Func | str:
    if template := _AS_TEXT[connection.vendor].get(kind):
        template = template.format("%(expressions)s")
        return Func(F(column), template=template, output_field=models.TextField())
    return column


def _parsed(chunk: list[Row], parsers: list[tuple[int, Callable[[str], object]]]) -> Iterator[Row]:
    columns: list[Sequence[Any]] = list(zip(*chunk, strict=True))
    for at, parse in parsers:
        columns[at] = [None if text is None else parse(text) for text in columns[at]]
    return zip(*columns, strict=True)
