"""Naming thousands of rows in a query."""

from collections.abc import Iterable
from uuid import UUID

import orjson
from django.db import connection
from django.db.models import BooleanField, F, Func, Value


def among(column: str, ids: Iterable[UUID | str]) -> Func:
    """Like `column__in=ids`, which takes longer to prepare each id than to fetch its row."""
    if connection.vendor == "postgresql":
        listed, joiner, end = "{" + ",".join(map(str, ids)) + "}", " = ANY(", "::uuid[])"
    else:
        listed = orjson.dumps(list(ids)).decode().replace("-", "")
        joiner, end = " IN (SELECT value FROM json_each(", "))"
    template = f"%(expressions)s{end}"
    return Func(
        F(column), Value(listed), template=template, arg_joiner=joiner, output_field=BooleanField()
    )
