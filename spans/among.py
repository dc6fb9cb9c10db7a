"""Naming hundreds or thousands of rows in a query."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

import orjson
from django.db import connection
from django.db.models import BooleanField, F, Func, QuerySet, TextField, Value
from django.db.models.functions import Cast

MOST_NAMED = 20_000


def among(column: str, ids: Iterable[UUID | str] | Iterable[int]) -> Func:
    """Like `column__in=ids`, which takes longer to prepare each id than to fetch its row."""
    named = list(ids)
    listed = orjson.dumps(named).decode()
    if named and all(type(pk) is int for pk in named):  # Spelt out, so SQLite can plan for them.
        return _condition(f" IN ({listed[1:-1]})", F(column))
    if connection.vendor == "postgresql":
        return _condition(")", F(column), Value(f"{{{listed[1:-1]}}}"), arg_joiner=" = ANY(")
    joiner = " IN (SELECT value FROM json_each("
    return _condition("))", F(column), Value(listed.replace("-", "")), arg_joiner=joiner)


def few_ids(rows: QuerySet[Any], column: str) -> set[str] | None:
    """None if too many. Unless they are named, the database may read a whole table to find them."""
    ids = list(rows.values_list(Cast(column, TextField()), flat=True)[: MOST_NAMED + 1])
    return set(ids) if len(ids) <= MOST_NAMED else None


def _condition(end: str, *expressions: F | Value, arg_joiner: str = "") -> Func:
    template = f"%(expressions)s{end}"
    return Func(*expressions, template=template, arg_joiner=arg_joiner, output_field=BooleanField())
