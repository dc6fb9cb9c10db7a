"""How much asking is let through: a model costs money, and each question holds a web thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore

from django.core.cache import cache

from reviewer.accounts.models import Assistant, Person
from reviewer.intake.asking.configuration import ModelUnavailable, has_model
from reviewer.refusals import TooOften

A_MINUTE = {Person: 10, Assistant: 60}
MOST_AT_ONCE = 3  # In one process, which leaves threads for reviewing.
SECONDS_TO_WAIT = 2

_places = BoundedSemaphore(MOST_AT_ONCE)


@contextmanager
def turn_to_ask(asker: Person | Assistant) -> Iterator[None]:
    if not has_model():
        # An assistant's question then costs no more than an answer that it could send anyway.
        if isinstance(asker, Person):
            _count(asker)
        yield
        return
    _count(asker)
    if not _places.acquire(timeout=SECONDS_TO_WAIT):
        raise ModelUnavailable("The model is busy with other questions. Try again shortly.")
    try:
        yield
    finally:
        _places.release()


def _count(asker: Person | Assistant) -> None:
    """Each question holds a ticket for a minute. Taking one is atomic across processes."""
    most = A_MINUTE[Assistant if isinstance(asker, Assistant) else Person]
    tickets = (f"ask:{asker.ledger_name}:{number}" for number in range(most))
    if not any(cache.add(ticket, True, timeout=60) for ticket in tickets):
        raise TooOften(f"The limit is {most} questions a minute. Wait, then ask again.", 60)
