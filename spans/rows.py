"""Model instances that are quick to make. An import makes five for each claim."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, Self

from django.db import models
from django.db.models.base import ModelState


class Row(models.Model):
    """Given only columns, it sets them all at once, and sends no `pre_init` or `post_init`.

    Anything else, such as a related object or a misspelt name, is left to Django.
    """

    class Meta:
        abstract = True

    def __init__(self, *values: Any, **given: Any) -> None:
        columns = _columns_of(type(self))
        if values or not given.keys() <= columns.defaults.keys():
            super().__init__(*values, **given)
            return
        own = self.__dict__ = {"_state": ModelState(), **columns.defaults, **given}
        for name, make in columns.factories:
            if name not in given:
                own[name] = make()

    @classmethod
    def from_db(cls, db: str | None, field_names: Any, values: Any, **more: Any) -> Self:
        if len(values) != len(names := _columns_of(cls).defaults):  # Some are deferred.
            return super().from_db(db, field_names, values, **more)
        row, state = cls.__new__(cls), ModelState()
        state.adding, state.db = False, db
        row.__dict__ = dict(zip(names, values, strict=True), _state=state)
        return row


class _Columns(NamedTuple):
    defaults: dict[str, object]  # Of every column, in order.
    factories: list[tuple[str, Callable[[], object]]]  # For those that no two rows may share.


@cache
def _columns_of(model: type[Row]) -> _Columns:
    fields = model._meta.fields
    factories = [(x.attname, x.default) for x in fields if x.has_default() and callable(x.default)]
    return _Columns({each.attname: each.get_default() for each in fields}, factories)
