"""Talking to the driver directly, for statements that run very often or on very many rows."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.backends.utils import CursorWrapper

Adapter = Callable[[Any], object]


@contextmanager
def preparing_cursor() -> Iterator[CursorWrapper]:
    """PostgreSQL plans what it repeats only once. Django's own cursor sends values as SQL text."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            from django.db.backends.postgresql.base import ServerBindingCursor  # Slow to import.

            cursor.cursor = ServerBindingCursor(connection.connection)  # type: ignore[call-arg]
        yield cursor


def stored_type(field: Any) -> str:
    while field.is_relation:
        field = field.target_field
    return str(field.get_internal_type())


def adapter_for(internal_type: str) -> Adapter | None:
    """None for a value that the driver takes as it is."""
    if internal_type == "JSONField":
        return json.dumps
    if connection.vendor != "sqlite":
        return None
    adapters: dict[str, Adapter] = {
        "UUIDField": attrgetter("hex"),
        "DateField": str,
        "DateTimeField": lambda moment: connection.ops.adapt_datetimefield_value(moment),
    }
    return adapters.get(internal_type)
