"""Talking to the driver directly, for statements that run very often or on very many rows."""

import json
import sys
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, cast

from cachetools import LRUCache
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.utils import CursorWrapper

Adapter = Callable[[Any], object]
MOST_KEPT = 100  # As many statements as psycopg keeps prepared.


def execute(sql: str, *rows: Sequence[Any]) -> CursorWrapper:
    """Once for each row of values. Read the result before running the same statement again."""
    sql = sys.intern(sql)  # psycopg knows a repeat by its identity.
    database = connections[DEFAULT_DB_ALIAS]
    cursor = _kept_cursor(database, sql) if database.vendor == "postgresql" else database.cursor()
    if len(rows) == 1:
        cursor.execute(sql, rows[0])
    else:
        cursor.executemany(sql, rows)
    return cursor


def _kept_cursor(database: Any, sql: str) -> CursorWrapper:
    """It binds values apart, so PostgreSQL plans once, and keeps the converters of its columns."""
    database.close_if_health_check_failed()
    database.ensure_connection()
    driver = database.connection
    if not hasattr(driver, "kept_cursors"):
        driver.kept_cursors = LRUCache(MOST_KEPT)
    if (cursor := driver.kept_cursors.get(sql)) is None:
        from django.db.backends.postgresql.base import ServerBindingCursor  # Slow to import.

        with database.wrap_database_errors:
            cursor = driver.kept_cursors[sql] = ServerBindingCursor(driver)  # type: ignore[call-arg]
    wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
    return cast(CursorWrapper, wrap(cursor))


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
