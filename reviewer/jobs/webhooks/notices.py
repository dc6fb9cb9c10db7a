from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import orjson
from django.db import connection, models
from django.utils import timezone

from reviewer.jobs.models import Delivery, Webhook
from reviewer.jobs.webhooks.delivery import schedule
from spans.facts import new_id

ROWS_AT_ONCE = 400  # Two parameters each, and an old SQLite takes 999.


class Notice(NamedTuple):
    type: str
    at: datetime
    assistant_id: int
    data: dict[str, object]  # Identifiers, never text.


def announce(notices: Sequence[Notice]) -> None:
    """Call inside the transaction of the cause."""
    if not notices:
        return
    now = timezone.now()
    for webhook in Webhook.objects.filter(is_enabled=True, is_gone=False):
        if bodies := [
            body_of(notice.type, notice.at, notice.data)
            for notice in notices
            if webhook.assistant_id in (None, notice.assistant_id)
        ]:
            for start in range(0, len(bodies), ROWS_AT_ONCE):
                _insert(webhook, bodies[start : start + ROWS_AT_ONCE], now)
            schedule(webhook.pk, now)


def body_of(type: str, at: datetime, data: dict[str, object]) -> str:
    payload = {"type": type, "timestamp": at.astimezone(UTC), "data": data}
    return orjson.dumps(payload, option=orjson.OPT_UTC_Z).decode()


def _insert(webhook: Webhook, bodies: list[str], now: datetime) -> None:
    """The cause holds its locks meanwhile, and `bulk_create` takes several times as long."""
    prepare_id = models.UUIDField().get_db_prep_value
    values = [each for body in bodies for each in (prepare_id(new_id(), connection), body)]
    moment = connection.ops.adapt_datetimefield_value(now)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Delivery._meta.db_table}"
            " (id, body, webhook_id, status, created_at, due_at, attempts, cause)"
            " SELECT column1, column2, %s, %s, %s, %s, 0, ''"
            f" FROM (VALUES {', '.join(['(%s, %s)'] * len(bodies))}) AS notices",
            [webhook.pk, Delivery.Status.WAITING.value, moment, moment, *values],
        )
