"""Sending what is owed. A webhook has one job however much it is owed, and takes short turns."""

import random
import time
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewer.jobs import outbox
from reviewer.jobs.models import Delivery, Webhook
from reviewer.jobs.webhooks import exchange
from reviewer.jobs.webhooks.signing import signed_headers

# The specification's schedule: ten attempts in a little over three days.
RETRY_DELAYS = [
    timedelta(seconds=5),
    *(timedelta(minutes=minutes) for minutes in (5, 30)),
    *(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)),
]
TURN_SECONDS = 2
LONGEST_TURN = timedelta(minutes=1)
SHORTEST_REST = timedelta(seconds=5)
STRUGGLING = (None, 429, 502, 503, 504)  # Replies about the receiver, not about one notice.
GONE = 410
KEPT_FOR = timedelta(days=30)
PRUNE_EVERY = timedelta(days=1)
PRUNED_AT_ONCE = 5000


def schedule(webhook_id: int, moment: datetime) -> None:
    outbox.enqueue_at(moment, deliver, webhook_id=webhook_id)


def wake(webhook: Webhook) -> None:
    """Ends a rest early, as when an admin has mended something."""
    now = timezone.now()
    Webhook.objects.filter(pk=webhook.pk).update(resting_until=now)
    schedule(webhook.pk, now)


def schedule_pruning() -> None:
    outbox.enqueue_at(timezone.now() + PRUNE_EVERY, prune)


def deliver(*, webhook_id: int) -> None:
    """A job. It sends what is due for one turn, then goes to the back of the outbox."""
    row, now = Webhook.objects.filter(pk=webhook_id), timezone.now()
    if row.filter(taken_until__lte=now).update(taken_until=now + LONGEST_TURN):
        try:
            _take_turn(row)
        finally:
            row.update(taken_until=now)
        schedule_pruning()
    webhook = row.get()
    if (first := _waiting(webhook).first()) and first.due_at:
        moments = (timezone.now(), first.due_at, webhook.taken_until, webhook.resting_until)
        schedule(webhook_id, max(moments))


def _take_turn(row: QuerySet[Webhook]) -> None:
    ends = time.monotonic() + TURN_SECONDS
    while True:
        webhook, now = row.get(), timezone.now()  # An admin's change holds from the next notice.
        if not webhook.is_on:
            give_up(webhook)
        due = _waiting(webhook).filter(due_at__lte=now).first()
        if due is None or webhook.resting_until > now:
            return
        attempt(webhook, due)
        if time.monotonic() >= ends:
            return


def _waiting(webhook: Webhook) -> QuerySet[Delivery]:
    return webhook.deliveries.filter(due_at__isnull=False).order_by("due_at", "id")


def attempt(webhook: Webhook, delivery: Delivery) -> None:
    """Call outside a transaction. If the worker dies first, the delivery is simply still due."""
    started = timezone.now()
    outcome = exchange.post(webhook.url, delivery.body, signed_headers(webhook, delivery, started))
    now = timezone.now()

    status, due_at = Delivery.Status.FAILED if outcome.cause else Delivery.Status.DELIVERED, None
    delays = RETRY_DELAYS[delivery.attempts :]
    if outcome.cause and delivery.due_at and delays and outcome.status != GONE:
        delay = max(delays[0] * random.uniform(1, 1.1), outcome.retry_after)
        status, due_at = Delivery.Status.WAITING, now + delay

    unchanged = Webhook.objects.filter(pk=webhook.pk, url=webhook.url)
    with transaction.atomic():
        if outcome.status == GONE and unchanged.update(is_gone=True):
            give_up(webhook)
        elif outcome.status in STRUGGLING:
            # So a receiver that hangs holds a worker for a quarter of the time at most.
            rest = max(SHORTEST_REST, 3 * (now - started), outcome.retry_after)
            unchanged.update(resting_until=now + rest)
        Delivery.objects.filter(pk=delivery.pk).update(
            status=status,
            due_at=due_at,
            attempts=delivery.attempts + 1,
            attempted_at=started,
            cause=outcome.cause,
        )


def give_up(webhook: Webhook) -> None:
    _waiting(webhook).update(
        status=Delivery.Status.FAILED, due_at=None, cause="The webhook was switched off."
    )


def prune() -> None:
    """A job, which comes round again for as long as the log holds anything."""
    old = Delivery.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).order_by("pk")
    while Delivery.objects.filter(pk__in=old.values("pk")[:PRUNED_AT_ONCE]).delete()[0]:
        pass
    if Delivery.objects.exists():
        schedule_pruning()
