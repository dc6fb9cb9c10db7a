"""Appending to the chain. Do it last in a transaction: the head stays locked until the commit."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from typing import Protocol
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from reviewer.ledger.hashing import hash_event, hash_facts, hash_ordered_facts
from reviewer.ledger.models import Event, Head
from reviewer.ledger.registry import Action
from spans import bulk
from spans.compiled import compiled
from spans.facts import Fact


class Named(Protocol):
    @property
    def ledger_name(self) -> str: ...


# For each action, what was written about each subject.
Facts = Mapping[Action, Mapping[UUID, Collection[Fact]]]


def record(actor: Named, action: Action, facts: Mapping[UUID, Collection[Fact]]) -> None:
    record_all(actor, {action: facts})


def record_all(actor: Named, facts: Facts) -> None:
    """Appends one event for each subject, covering the facts that were written about it."""
    unlinked = []
    for action, by_subject in facts.items():
        for subject, its_facts in by_subject.items():
            salt = secrets.token_hex(16)
            unlinked.append((action.name, subject, salt, hash_facts(salt, its_facts)))
    if unlinked:
        _link(actor, unlinked)


def record_stream(actor: Named, action: Action, subject: UUID, facts: Iterable[Fact]) -> None:
    """For more facts than fit in memory, in their hashed order. It locks only after the last."""
    salt = secrets.token_hex(16)
    _link(actor, [(action.name, subject, salt, hash_ordered_facts(salt, facts))])


def _link(actor: Named, unlinked: list[tuple[str, UUID, str, str]]) -> None:
    (head,) = _locked_head()
    now, by, events = timezone.now(), actor.ledger_name, []
    for name, subject, salt, facts_hash in unlinked:
        head.number += 1
        head.hash = hash_event(head.hash, head.number, now, by, name, subject, facts_hash)
        events.append(
            Event(
                number=head.number,
                at=now,
                actor=by,
                action=name,
                subject=subject,
                salt=salt,
                facts_hash=facts_hash,
                hash=head.hash,
            )
        )
    bulk.insert(events)
    bulk.update([head], ["number", "hash"])


@compiled
def _locked_head() -> QuerySet[Head]:
    return Head.objects.select_for_update().filter(pk=1)
