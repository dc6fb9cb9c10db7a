"""The Celery runner. A message only says that a queue has work, and the outbox says which.

So any message can stand in for a lost one, and Redis never needs to hold more than a few.
"""

import logging
import threading
import time
from enum import StrEnum
from typing import Any

from celery import current_app, shared_task
from django.conf import settings
from django.db.models import Q

from reviewer.jobs import outbox, pulses
from reviewer.jobs.models import Pulse
from reviewer.jobs.rounds import do_round

MOST_MESSAGES = 16  # In each queue.
SECONDS_BETWEEN_WARNINGS = 60

logger = logging.getLogger(__name__)


class Queue(StrEnum):
    URGENT = "urgent"
    UNHURRIED = "unhurried"

    @property
    def jobs(self) -> Q:
        unhurried = Q(name__in=settings.UNHURRIED_JOBS)
        return unhurried if self is Queue.UNHURRIED else ~unhurried


_publishing = {queue: threading.Lock() for queue in Queue}
_warn_at = 0.0


@shared_task
def run_next(queue_name: str) -> None:
    queue = Queue(queue_name)
    do_round(lambda: outbox.run_next(queue.jobs) and _offer_due(queue, most=1))


def sweep() -> None:
    """Repairs whatever Redis or a worker dropped, and starts retries."""
    if all(_offer_due(queue, most=MOST_MESSAGES) for queue in Queue):
        pulses.beat(Pulse.Part.REDIS)


def publish(*, name: str, **kwargs: Any) -> None:
    """On a thread, so that no request waits for Redis. What it misses, the sweep finds."""
    queue = Queue.UNHURRIED if name in settings.UNHURRIED_JOBS else Queue.URGENT

    def offer_one() -> None:
        if _publishing[queue].acquire(blocking=False):
            try:
                _offer(queue, 1)
            finally:
                _publishing[queue].release()

    threading.Thread(target=offer_one, daemon=True).start()


def _offer_due(queue: Queue, *, most: int) -> bool:
    return _offer(queue, outbox.due(queue.jobs)[:most].count())


def _offer(queue: Queue, count: int) -> bool:
    """Says whether Redis answered."""
    global _warn_at
    try:
        with current_app.producer_or_acquire() as producer:
            held = producer.channel.queue_declare(queue.value).message_count
            for _ in range(min(count, MOST_MESSAGES - held)):
                run_next.apply_async(
                    (queue.value,), queue=queue.value, producer=producer, retry=False
                )
    except Exception as error:  # Celery, kombu and redis-py each have their own.
        if time.monotonic() >= _warn_at:
            _warn_at = time.monotonic() + SECONDS_BETWEEN_WARNINGS
            logger.warning("Jobs wait for Redis: %s", error)
        return False
    return True
