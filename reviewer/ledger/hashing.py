"""The ledger's two hashes. Stored chains depend on every byte of how they are made.

Both are over JSON, in which a UUID and its text are the same. Moments must be in UTC.

A row's text enters its event's hash only as a seal, a salted hash of its own. A purge keeps the
seal in a tombstone, so no hash ever changes, and what is left of the row stays bound by it.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from operator import attrgetter
from typing import Any
from uuid import UUID

import orjson

from reviewer.ledger import registry
from spans.facts import Fact

SPENT = 64  # The length of a salt that was replaced by its hash.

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
        blanks = registry.purgeables[model].blanks if model in registry.purgeables else {}
        places = list(enumerate(self.columns))
        self._kept = [(at, name) for at, name in places if name not in blanks]
        self._text = [(at, name, blanks[name]) for at, name in places if name in blanks]
        self.id_at, self.has_text = self.columns.index("id"), bool(blanks)

    def row_of(self, fact: Fact) -> list[Any]:
        """As a database would give it back."""
        row = list(self._values(fact))
        for at, as_stored in self._adapted:
            if row[at] is not None:
                row[at] = as_stored(row[at])
        return row

    def seal(self, salt: str, row: Sequence[Any]) -> str | None:
        """None for a row with no text, or none left."""
        text = {name: row[at] for at, name, blank in self._text if row[at] != blank}
        if not text:
            return None
        return sha256(
            orjson.dumps((salt, row[self.id_at], text), None, orjson.OPT_SORT_KEYS)
        ).hexdigest()

    def encode(self, salt: str, row: Sequence[Any], tombstone: str | None = None) -> bytes:
        # Empty columns are left out, so that a migration can add one without breaking the chain.
        filled = {name: x for at, name in self._kept if (x := row[at]) is not None and x != ""}
        if self.has_text and (seal := self.seal(salt, row) or tombstone):
            return orjson.dumps((self.label, filled, seal), None, orjson.OPT_SORT_KEYS)
        return orjson.dumps((self.label, filled), None, orjson.OPT_SORT_KEYS)


layout_of: Callable[[type[Fact]], Layout] = cache(Layout)


def spent(salt: str) -> str:
    """All that an event needs once its text is gone. No guess at that text can be tested by it."""
    return salt if len(salt) == SPENT else sha256(salt.encode()).hexdigest()


class Digest:
    """To be given an event's rows, in the order of their labels and then of their ids."""

    def __init__(self, salt: str) -> None:
        self._salt, self._hash = salt, sha256(spent(salt).encode())

    def add(self, layout: Layout, row: Sequence[Any], tombstone: str | None = None) -> None:
        self._hash.update(layout.encode(self._salt, row, tombstone))

    def hexdigest(self) -> str:
        return self._hash.hexdigest()


def hash_facts(salt: str, facts: Iterable[Fact]) -> str:
    in_order = sorted(facts, key=lambda fact: (layout_of(type(fact)).label, fact.id.int))
    return hash_ordered_facts(salt, in_order)


def hash_ordered_facts(salt: str, facts: Iterable[Fact]) -> str:
    digest = Digest(salt)
    for fact in facts:
        layout = layout_of(type(fact))
        digest.add(layout, layout.row_of(fact))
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
