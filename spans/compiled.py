"""Querysets that are turned into SQL once. The ORM takes far longer to do that than to run it.

    @compiled
    def claims_of(answers: list[UUID]) -> QuerySet[Claim]:
        return Claim.objects.filter(answer__in=answers)

Calling it gives the rows. Its body runs once, with placeholders for its ids, numbers, strings and
times, so it may only hand those to the ORM. Any other argument is part of the cache's key, and is
passed as it is; one that can change, such as a person, gives a `query_key` instead. The body must
depend on nothing else: not on the clock, nor on a query's result.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import date, datetime
from functools import wraps
from itertools import count
from threading import Lock
from typing import Any, NamedTuple, ParamSpec, TypeVar
from uuid import UUID

from cachetools import LRUCache
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import get_related_populators
from django.db.models.sql import UpdateQuery

from spans.cursors import adapter_for, execute

P = ParamSpec("P")
Row = TypeVar("Row")
Change = tuple[QuerySet[Any], dict[str, object]]

MOST_VALUES = 24  # Each length of a list is compiled apart. A long one gets an ordinary query.
MOST_KEPT = 1024  # Of one function: a few for each person who is at work.
_FIELDS: dict[type, type[models.Field[Any, Any]]] = {
    UUID: models.UUIDField,
    int: models.BigIntegerField,
    str: models.TextField,
    date: models.DateField,
    datetime: models.DateTimeField,
}


def compiled(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """For models, with `select_related` and annotations, and for plain `values_list` tuples."""
    return _once(build, _Select, list)


def compiled_update(build: Callable[P, Change]) -> Callable[P, int]:
    """`build` gives the rows and their new values. Calling it gives the number changed."""
    return _once(build, _Update, lambda change: change[0].update(**change[1]))


class _Place(NamedTuple):
    """Stands for one of a call's values, among the SQL's parameters."""

    position: int
    adapt: Callable[[Any], object] | None

    def fill(self, values: Sequence[object]) -> object:
        return self.adapt(values[self.position]) if self.adapt else values[self.position]

    def __str__(self) -> str:
        raise TypeError("A compiled query cannot use a lookup that rewrites its value.")


class _Placeholder(RawSQL):
    def __init__(self, values: Sequence[object], positions: Iterator[int]) -> None:
        field = _FIELDS[type(values[0])]()
        adapt = adapter_for(field.get_internal_type())
        places = [_Place(next(positions), adapt) for _ in values]
        super().__init__(", ".join(["%s"] * len(places)), places, field)


class _Statement:
    def __init__(self, query: Any) -> None:
        self.compiler = query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            self.sql, self.parameters = self.compiler.as_sql()
        except EmptyResultSet:  # As for `pk__in=[]`.
            self.sql, self.parameters = "", ()

    def filled(self, values: Sequence[object]) -> list[Any]:
        return [x.fill(values) if type(x) is _Place else x for x in self.parameters]


class _Update(_Statement):
    def __init__(self, change: Change) -> None:
        query: Any = change[0].query.chain(UpdateQuery)
        query.add_update_values(change[1])
        super().__init__(query)

    def __call__(self, values: Sequence[object]) -> int:
        return int(execute(self.sql, self.filled(values)).rowcount) if self.sql else 0


class _Select(_Statement):
    """Does once what `ModelIterable` does for each query."""

    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        super().__init__(queryset.query)
        select, self.model = self.compiler.select, queryset.model
        self.converters = self.compiler.get_converters([column for column, _, _ in select])
        self.is_plain = bool(queryset.query.selected)
        if not self.is_plain:
            own = self.compiler.klass_info["select_fields"]
            self.own = slice(own[0], own[-1] + 1)
            self.names = [column.target.attname for column, _, _ in select[self.own]]
            shape = self.compiler.klass_info
            self.related = get_related_populators(shape, select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def __call__(self, values: Sequence[object]) -> list[Any]:
        if not self.sql:
            return []
        rows = execute(self.sql, self.filled(values)).fetchall()
        if self.converters:
            rows = self.compiler.apply_converters(rows, self.converters)
        return list(map(tuple if self.is_plain else self._instance, rows))

    def _instance(self, row: Sequence[Any]) -> Any:
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, row[self.own])
        for populator in self.related:
            populator.populate(row, instance)
        for name, position in self.compiler.annotation_col_map.items():
            setattr(instance, name, row[position])
        return instance


def _once(build: Callable[P, Any], statement: Any, run_plainly: Any) -> Callable[P, Any]:
    statements: LRUCache[Hashable, Any] = LRUCache(MOST_KEPT)
    lock = Lock()
    ids = [at for at, declared in enumerate(build.__annotations__.values()) if declared is UUID]

    @wraps(build)
    def run(*arguments: P.args, **keywords: P.kwargs) -> Any:
        values = [value for argument in arguments for value in _values(argument)]
        has_id_as_text = any(type(arguments[at]) is str for at in ids if at < len(arguments))
        if keywords or has_id_as_text or len(values) > MOST_VALUES:
            return run_plainly(build(*arguments, **keywords))
        key = connection.vendor, *map(_shape, arguments)
        with lock:
            found = statements.get(key)
        if found is None:
            found = statement(build(*_with_placeholders(arguments), **keywords))
            with lock:
                statements[key] = found
        try:
            return found(values)
        except OverflowError:  # SQLite takes no such number. The ORM knows what it would match.
            return run_plainly(build(*arguments, **keywords))

    return run


def _with_placeholders(arguments: Sequence[object]) -> Any:
    positions = count()
    return [_Placeholder(_values(x), positions) if _values(x) else x for x in arguments]


def _values(argument: object) -> list[object]:
    if type(argument) is list:
        return argument
    return [argument] if type(argument) in _FIELDS else []


def _shape(argument: Any) -> object:
    if (values := _values(argument)) or type(argument) is list:
        return tuple(map(type, values))
    if isinstance(argument, models.Model) or hasattr(argument, "query_key"):
        return type(argument), argument.query_key
    return argument
