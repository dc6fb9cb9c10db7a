"""Recomputes the chain, and checks facts, files and state against it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from uuid import UUID

from django.db import connection, transaction

from reviewer.ledger import registry, triggers
from reviewer.ledger.hashing import hash_event, hash_facts
from reviewer.ledger.models import GENESIS, Event, Head
from spans.facts import Fact

BATCH = 500


class Altered(Exception):
    """Names the first record that differs from what the application wrote."""


def verify(
    *, earlier_head: str | None = None, progress: Callable[[int], object] = lambda events: None
) -> Head:
    with _one_moment():
        head = Head.objects.filter(pk=1).first() or Head()
        for fault in _faults(head, earlier_head, progress):
            raise Altered(fault)
        return head


def _faults(
    head: Head, earlier_head: str | None, progress: Callable[[int], object]
) -> Iterator[str]:
    last = Head()
    covered: Counter[type[Fact]] = Counter()
    while events := list(Event.objects.filter(pk__gt=last.number).order_by("pk")[:BATCH]):
        for event, facts in _with_facts(events):
            if event.number != last.number + 1:
                yield f"Event {last.number + 1} is missing."
            if event.hash != hash_event(last.hash, event):
                yield f"Event {event.number} was altered."
            if event.facts_hash != hash_facts(event.salt, facts):
                yield f"What event {event.pk} wrote was altered: {event.action} {event.subject}."
            covered.update(map(type, facts))
            last.number, last.hash = event.number, event.hash
        progress(len(events))

    if (head.number, head.hash) != (last.number, last.hash):
        yield f"The chain ends at event {last.number}, but its head is not that event."
    if earlier_head not in (None, GENESIS) and not Event.objects.filter(hash=earlier_head).exists():
        yield f"The head {earlier_head} is not in the chain: it was rewritten or shortened."
    for model in triggers.fact_models():
        if model._default_manager.count() != covered[model]:
            yield f"{model.__name__} {_first_uncovered(model)} is not covered by any event."
    for check in registry.state_checks:
        yield from check()
    for name in triggers.missing():
        yield f"The trigger {name} is missing. Run `claimdesk migrate` to put it back."


def _with_facts(events: list[Event]) -> Iterator[tuple[Event, list[Fact]]]:
    """Loads facts for the whole batch at once, but the bulky ones one event at a time."""
    small: dict[tuple[str, UUID], list[Fact]] = {}
    for name, group in groupby(sorted(events, key=lambda e: e.action), key=lambda e: e.action):
        if name in registry.actions and not registry.actions[name].bulky:
            small |= _load_facts(name, [event.subject for event in group])
    for event in events:
        bulky = event.action in registry.actions and registry.actions[event.action].bulky
        facts = _load_facts(event.action, [event.subject]) if bulky else small
        yield event, facts.get((event.action, event.subject), [])


def _load_facts(action: str, subjects: list[UUID]) -> dict[tuple[str, UUID], list[Fact]]:
    facts = defaultdict(list)
    for covers in registry.actions[action].covers:
        rows = covers.model._default_manager.filter(covers.only)
        for fact in rows.filter(**{f"{covers.column}__in": subjects}):
            facts[action, getattr(fact, covers.column)].append(fact)
    return facts


def _first_uncovered(model: type[Fact]) -> UUID | None:
    rows = model._default_manager.order_by("pk")
    for action in registry.actions.values():
        subjects = Event.objects.filter(action=action.name).values("subject")
        for covers in action.covers:
            if covers.model is model:
                rows = rows.exclude(covers.only, **{f"{covers.column}__in": subjects})
    return rows.values_list("pk", flat=True).first()


@contextmanager
def _one_moment() -> Iterator[None]:
    """Reads one snapshot of the database, without holding up those who write meanwhile."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
