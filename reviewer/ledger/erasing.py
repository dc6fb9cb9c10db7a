"""Removing text from facts, leaving tombstones. No event's hash changes.

So a purge cannot launder an alteration: the seal of altered text fails its event for good.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from reviewer.ledger import chain, registry
from reviewer.ledger.audit import TEXT_PURGED
from reviewer.ledger.hashing import layout_of, spent
from reviewer.ledger.models import Event, Tombstone
from reviewer.ledger.registry import Covers
from reviewer.ledger.rows import plain_rows
from spans import bulk
from spans.facts import Fact, new_id

AT_ONCE = 500


class Erasure:
    """Within one transaction: `blank` some rows, whose owners the caller has locked; `record`."""

    def __init__(self) -> None:
        self._batch = new_id()
        self._tombstones: list[Tombstone] = []
        self._events: dict[str, set[int]] = defaultdict(set)  # By action.

    def blank(self, rows: QuerySet[Any]) -> None:
        purgeable = registry.purgeables[rows.model]
        if not purgeable.blanks:
            rows.delete()
            return
        ids = iter(list(rows.exclude(purgeable.is_blank).values_list("pk", flat=True)))
        while some := list(islice(ids, AT_ONCE)):
            chosen = rows.model._default_manager.filter(pk__in=some)
            if issubclass(rows.model, Fact):
                tombstones = list(self._tombstones_for(chosen))
                bulk.insert(tombstones)
                self._tombstones += tombstones
            chosen.update(**purgeable.blanks)

    def record(self, actor: chain.Named) -> None:
        if not self._tombstones:
            return
        chain.record(actor, TEXT_PURGED, {self._batch: self._tombstones})
        # Under the head's lock, so that of two purges that share an event one sees the other.
        for name, numbers in self._events.items():
            _spend_salts(registry.actions[name].covers, sorted(numbers))

    def _tombstones_for(self, rows: QuerySet[Any]) -> Iterator[Tombstone]:
        layout, writers = layout_of(rows.model), _writers(rows)
        for row in plain_rows(rows, layout.columns, bulky=True):
            pk = UUID(row[layout.id_at])
            # A row that no event wrote is purged too, and `verify` goes on reporting it.
            number, action, salt = writers.get(pk, (0, "", ""))
            if action:
                self._events[action].add(number)
            seal = layout.seal(salt, row) or ""
            yield Tombstone(id=pk, batch=self._batch, event=number, seal=seal)


def _writers(rows: QuerySet[Any]) -> dict[UUID, tuple[int, str, str]]:
    """By row, the number, action and salt of the event that covers it."""
    names = defaultdict(set)
    for action in registry.actions.values():
        for covers in (each for each in action.covers if each.model is rows.model):
            names[covers].add(action.name)
    writers: dict[UUID, tuple[int, str, str]] = {}
    for covers, actions in names.items():
        subjects = dict(rows.filter(covers.only).values_list("pk", covers.column))
        # Not by action as well, whose index SQLite might prefer.
        events = Event.objects.filter(subject__in=set(subjects.values()))
        found = {
            subject: (number, action, salt)
            for subject, number, action, salt in events.values_list(
                "subject", "number", "action", "salt"
            )
            if action in actions
        }
        writers |= {pk: found[subject] for pk, subject in subjects.items() if subject in found}
    return writers


def _spend_salts(covered: Sequence[Covers], numbers: list[int]) -> None:
    """Of those events that have no text left. With its salt, a seal could confirm a guess."""
    has_text = [
        Exists(
            covers.model._default_manager.filter(
                covers.only, ~purgeable.is_blank, **{covers.column: OuterRef("subject")}
            )
        )
        for covers in covered
        if (purgeable := registry.purgeables.get(covers.model))
    ]
    for at in range(0, len(numbers), AT_ONCE):
        events = Event.objects.filter(*(~x for x in has_text), pk__in=numbers[at : at + AT_ONCE])
        salts = events.values_list("number", "salt")
        bulk.update([Event(number=n, salt=spent(x)) for n, x in salts if x != spent(x)], ["salt"])
