"""Appending to the chain. Do it last in a transaction: the head stays locked until the commit."""

import secrets
from collections.abc import Iterable, Mapping
from typing import Protocol
from uuid import UUID

from django.utils import timezone

from reviewer.ledger.hashing import hash_event, hash_facts
from reviewer.ledger.models import Event, Head
from reviewer.ledger.registry import Action
from spans.facts import Fact


class Named(Protocol):
    @property
    def ledger_name(self) -> str: ...


# For each action, what was written about each subject.
Facts = Mapping[Action, Mapping[UUID, Iterable[Fact]]]


def record(actor: Named, action: Action, facts: Mapping[UUID, Iterable[Fact]]) -> None:
    record_all(actor, {action: facts})


def record_all(actor: Named, facts: Facts) -> None:
    """Appends one event for each subject, covering the facts that were written about it."""
    events = []
    for action, by_subject in facts.items():
        for subject, its_facts in by_subject.items():
            salt = secrets.token_hex(16)
            event = Event(actor=actor.ledger_name, action=action.name, subject=subject, salt=salt)
            event.facts_hash = hash_facts(salt, its_facts)
            events.append(event)
    if not events:
        return

    head = Head.objects.select_for_update().get(pk=1)
    now = timezone.now()
    for event in events:
        event.number, event.at = head.number + 1, now
        event.hash = hash_event(head.hash, event)
        head.number, head.hash = event.number, event.hash
    Event.objects.bulk_create(events)
    head.save()
