"""Writing rows. The ORM takes far longer to build its SQL than that takes to run."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Any

import orjson
from django.db import connection
from django.db.models import Field, Model

from spans.cursors import adapter_for, execute, stored_type

ROWS_AT_ONCE = 500
# SQLite keeps no queue of writers. One that waits tries again within this many seconds.
BREATH = 0.1


def insert(rows: Iterable[Model]) -> None:
    """Table by table, in the order in which they first appear. Automatic ids are not read back."""
    by_model = defaultdict(list)
    for row in rows:
        by_model[type(row)].append(row)
    for model, its_rows in by_model.items():
        columns = _inserted(model)
        if connection.vendor == "postgresql":
            _insert_as_json(model, columns, its_rows)
        else:
            _insert(model, columns, columns.values(its_rows))


def insert_values(model: type[Model], fields: Sequence[Any], rows: Iterable[list[Any]]) -> None:
    """Any number of rows, in flat memory."""
    columns = _Columns(fields)
    write = _copy if connection.vendor == "postgresql" else _insert
    write(model, columns, columns.adapted(rows))


def update(rows: Sequence[Model], attributes: Collection[str]) -> None:
    """Of one model, by primary key."""
    if rows:
        model = type(rows[0])
        columns = _updated(model, frozenset(attributes))
        *changes, which = (f"{name} = %s" for name in columns.names)
        sql = f"UPDATE {_table(model)} SET {', '.join(changes)} WHERE {which}"
        execute(sql, *columns.values(rows))


def delete(model: type[Model], ids: Sequence[int]) -> None:
    """Of rows that nothing refers to."""
    if ids:
        execute(f"DELETE FROM {_table(model)} WHERE id = %s", *([pk] for pk in ids))


@contextmanager
def overlapped() -> Iterator[None]:
    """Within a transaction: PostgreSQL writes, and checks foreign keys, while Python goes on.

    Insert parents first. A write's error comes from a later statement, or from the block's end,
    and its row count never does. So use no savepoint, and no `update` whose result matters.
    """
    if connection.vendor != "postgresql":
        yield
        return
    with connection.wrap_database_errors, connection.connection.pipeline():
        # Left to the commit, they would be checked while all others wait for the ledger.
        execute("SET CONSTRAINTS ALL IMMEDIATE", ())
        yield
        execute("SET CONSTRAINTS ALL DEFERRED", ())


def give_way() -> None:
    """Between the transactions of a long task, so that other writers get their turn."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(BREATH)


class _Columns:
    def __init__(self, fields: Sequence[Field[Any, Any]]) -> None:
        self.names = [connection.ops.quote_name(str(field.column)) for field in fields]
        self.keys = [field.column for field in fields]
        self.attributes = [field.attname for field in fields]
        self._read = attrgetter(*self.attributes)
        kinds = map(stored_type, fields)
        self._adapters = [(at, adapt) for at, x in enumerate(kinds) if (adapt := adapter_for(x))]

    def values(self, rows: Iterable[Model]) -> Iterator[list[Any]]:
        return self.adapted(map(list, map(self._read, rows)))

    def adapted(self, rows: Iterable[list[Any]]) -> Iterator[list[Any]]:
        for values in rows:
            for at, adapt in self._adapters:
                if values[at] is not None:
                    values[at] = adapt(values[at])
            yield values


@cache
def _inserted(model: type[Model]) -> _Columns:
    return _Columns([each for each in model._meta.fields if each is not model._meta.auto_field])


@cache
def _updated(model: type[Model], attributes: frozenset[str]) -> _Columns:
    meta = model._meta
    changed = [each for each in meta.fields if each.attname in attributes and each is not meta.pk]
    return _Columns([*changed, meta.pk])


def _table(model: type[Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _insert_as_json(model: type[Model], columns: _Columns, rows: Sequence[Model]) -> None:
    """One prepared statement for any number of rows, and no work in Python for each value."""
    table, names = _table(model), ", ".join(columns.names)
    sql = f"SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
    read, keys = itemgetter(*columns.attributes), columns.keys
    for at in range(0, len(rows), ROWS_AT_ONCE):
        some = [dict(zip(keys, read(vars(x)), strict=True)) for x in rows[at : at + ROWS_AT_ONCE]]
        execute(f"INSERT INTO {table} ({names}) {sql}", [orjson.dumps(some).decode()])


def _insert(model: type[Model], columns: _Columns, rows: Iterator[list[Any]]) -> None:
    names, places = ", ".join(columns.names), ", ".join(["%s"] * len(columns.names))
    while some := list(islice(rows, ROWS_AT_ONCE)):
        execute(f"INSERT INTO {_table(model)} ({names}) VALUES ({places})", *some)


def _copy(model: type[Model], columns: _Columns, rows: Iterator[list[Any]]) -> None:
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {_table(model)} ({', '.join(columns.names)}) FROM STDIN") as copy,
    ):
        for values in rows:
            copy.write_row(values)
