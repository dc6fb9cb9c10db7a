"""The ledger's two hashes. Stored chains depend on every byte of how they are made.

Both are over JSON, in which a UUID and its text are the same. Moments must be in UTC.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from operator import attrgetter
from typing import TYPE_CHECKING, Any
from uuid import UUID

import orjson

from spans.facts import Fact

if TYPE_CHECKING:
    from hashlib import _Hash

_AS_STORED: dict[str, Callable[[Any], object]] = {
    "DateTimeField": lambda moment: moment.astimezone(UTC),
    "FloatField": lambda number: float(number) + 0.0,  # SQLite drops the sign of a zero.
}


class Layout:
    """How the rows of one model are hashed, whether they come from instances or from a cursor."""

    def __init__(self, model: type[Fact]) -> None:
        self.label = model._meta.label_lower
        self.columns = [field.attname for field in model._meta.fields]
        self._values: Callable[[Fact], Sequence[Any]] = attrgetter(*self.columns)
        kinds = enumerate(field.get_internal_type() for field in model._meta.fields)
        self._adapted = [(at, _AS_STORED[kind]) for at, kind in kinds if kind in _AS_STORED]

    def row_of(self, fact: Fact) -> list[Any]:
        """As a database would give it back."""
        row = list(self._values(fact))
        for at, as_stored in self._adapted:
            if row[at] is not None:
                row[at] = as_stored(row[at])
        return row

    def encode(self, row: Sequence[Any]) -> bytes:
        # Empty columns are left out, so that a migration can add one without breaking the chain.
        pairs = zip(self.columns, row)  # noqa: B905 - a keyword would cost a tenth of the time.
        filled = {name: value for name, value in pairs if value is not None and value != ""}
        return orjson.dumps((self.label, filled), None, orjson.OPT_SORT_KEYS)


layout_of: Callable[[type[Fact]], Layout] = cache(Layout)


def start_digest(salt: str) -> "_Hash":
    """To be fed an event's encoded facts, in the order of their labels and then of their ids."""
    return sha256(salt.encode())


def hash_facts(salt: str, facts: Iterable[Fact]) -> str:
    in_order = sorted(facts, key=lambda fact: (layout_of(type(fact)).label, fact.id.int))
    return hash_ordered_facts(salt, in_order)


def hash_ordered_facts(salt: str, facts: Iterable[Fact]) -> str:
    digest = start_digest(salt)
    for fact in facts:
        layout = layout_of(type(fact))
        digest.update(layout.encode(layout.row_of(fact)))
    return digest.hexdigest()


def hash_event(
    previous: str,
    number: int,
    at: datetime,
    actor: str,
    action: str,
    subject: UUID | str,
    facts_hash: str,
) -> str:
    fields = (previous, number, at, actor, action, subject, facts_hash)
    return sha256(orjson.dumps(fields)).hexdigest()
