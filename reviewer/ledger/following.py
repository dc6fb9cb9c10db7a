"""For derived tables that follow the ledger. Each has a bookmark: one row, and its lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet

from reviewer.ledger.models import Event, Head

Bookmark = TypeVar("Bookmark", bound=Model)


@contextmanager
def alone(bookmark: type[Bookmark]) -> Iterator[Bookmark]:
    """A transaction beside no other of that bookmark's. Keep it short: on SQLite all must wait."""
    with transaction.atomic():
        yield bookmark._default_manager.select_for_update().get_or_create(pk=1)[0]


def last_event() -> int:
    """Its number. Writers queue for the head, so every earlier event is committed too."""
    return Head.objects.get().number


def events_between(after: int, last: int) -> QuerySet[Event]:
    return Event.objects.filter(number__gt=after, number__lte=last)
