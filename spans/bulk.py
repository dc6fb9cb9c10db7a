"""Writing many rows. The ORM takes far longer to build its SQL than that takes to run."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import Field, Model

Adapter = Callable[[Any], object]


def insert(rows: Iterable[Model]) -> None:
    """Table by table, in the order in which they first appear. Automatic ids are not read back."""
    by_model = defaultdict(list)
    for row in rows:
        by_model[type(row)].append(row)
    for model, its_rows in by_model.items():
        fields = [each for each in model._meta.fields if each is not model._meta.auto_field]
        quoted = connection.ops.quote_name
        columns = ", ".join(quoted(str(field.column)) for field in fields)
        table = f"{quoted(model._meta.db_table)} ({columns})"
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                    for values in _values(fields, its_rows):
                        copy.write_row(values)
            else:
                marks = ", ".join(["%s"] * len(fields))
                sql = f"INSERT INTO {table} VALUES ({marks})"
                cursor.executemany(sql, list(_values(fields, its_rows)))


def update(rows: Sequence[Model], columns: Collection[str]) -> None:
    """Of one model, by primary key."""
    if not rows:
        return
    meta, quoted = rows[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.fields if field.attname in columns and field is not meta.pk]
    *changes, which = (f"{quoted(str(field.column))} = %s" for field in (*fields, meta.pk))
    sql = f"UPDATE {quoted(meta.db_table)} SET {', '.join(changes)} WHERE {which}"
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(_values([*fields, meta.pk], rows)))


def _values(fields: Sequence[Field[Any, Any]], rows: Iterable[Model]) -> Iterator[list[Any]]:
    read = attrgetter(*(field.attname for field in fields))
    adapters = [(at, adapt) for at, field in enumerate(fields) if (adapt := _adapter(field))]
    for row in rows:
        values = list(read(row))
        for at, adapt in adapters:
            if values[at] is not None:
                values[at] = adapt(values[at])
        yield values


@cache
def _adapter(field: Field[Any, Any]) -> Adapter | None:
    """None for a value that the driver takes as it is."""
    kind = getattr(field, "target_field", field).get_internal_type()
    if kind == "JSONField":
        return json.dumps
    if connection.vendor == "sqlite" and kind == "UUIDField":
        return attrgetter("hex")
    if connection.vendor == "sqlite" and kind == "DateTimeField":
        return lambda moment: connection.ops.adapt_datetimefield_value(moment)
    return None
