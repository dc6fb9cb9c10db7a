"""How long each assistant's answers are kept. With no period, they are kept for good."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel, Field

from reviewer.accounts.actors import OPERATOR, Actor, Permission, access_assistant, require
from reviewer.accounts.models import Assistant
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.models import Answer
from reviewer.answers.status import Status
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict
from reviewer.retention.answers import lock, purge_batch, unpurged
from reviewer.retention.batches import batches_of
from reviewer.retention.holds import is_held
from reviewer.retention.inputs import PeriodIn
from reviewer.retention.tidying import SETTLING, tidy_soon


class Forecast(BaseModel):
    """What a period would do today."""

    days: int | None
    answers: int = Field(description="Those that are not purged yet.")
    to_purge: int
    releasable: int = Field(description="Of those to purge, like the next two.")
    in_review: int
    rejected: int
    held: int = Field(description="Past the period, but kept by a legal hold.")


class Unconfirmed(Conflict):
    def __init__(self, forecast: Forecast) -> None:
        super().__init__(
            f"Nothing was changed. Within a day this would purge {forecast.to_purge:,} of "
            f"{forecast.answers:,} answers for good. To go ahead, send confirm as true."
        )
        self.forecast, self.members = forecast, {"forecast": forecast.model_dump()}


def forecast(actor: Actor, assistant: Assistant, days: int | None) -> Forecast:
    """It counts them all: whoever manages an assistant can read its answers with its token."""
    access_assistant(actor, assistant.pk)
    past = _is_past(days)
    to_purge = past & ~is_held()
    counts = (
        unpurged()
        .filter(assistant=assistant)
        .aggregate(
            answers=Count("pk"),
            past=Count("pk", filter=past),
            to_purge=Count("pk", filter=to_purge),
            releasable=Count("pk", filter=to_purge & Q(state__is_released=True)),
            in_review=Count("pk", filter=to_purge & Q(state__is_open=True)),
            rejected=Count("pk", filter=to_purge & Q(state__status=Status.REJECTED)),
        )
    )
    return Forecast(days=days, held=counts.pop("past") - counts["to_purge"], **counts)


def set_period(*, actor: Actor, assistant: Assistant, given: PeriodIn) -> Assistant:
    """A first or shorter period must be confirmed. The purging is left to the daily job."""
    require(actor, Permission.PURGE)
    with transaction.atomic():
        freeze_readerships(to_change_them=True)
        access_assistant(actor, assistant.pk)
        assistant = Assistant.objects.select_for_update(no_key=True).get(pk=assistant.pk)
        days, before = given.days, assistant.retention_days
        if given.confirm or days is None or (before and days >= before):
            if days != before:
                assistant.retention_days = days
                assistant.save(update_fields=["retention_days"])
                record_settings(actor, assistant)
            return assistant
    raise Unconfirmed(forecast(actor, assistant, days))


def with_a_period() -> QuerySet[Assistant]:
    return Assistant.objects.exclude(retention_days=None).order_by("name")


def purge_expired(assistant: Assistant) -> Iterator[int]:
    """Yields how many each batch purged. Stopped at any point, it leaves each answer whole."""
    for ids in batches_of(_due(assistant)):
        with transaction.atomic():
            lock(ids)
            assistant.refresh_from_db(fields=["retention_days"])
            if due := list(_due(assistant).filter(pk__in=ids).values_list("pk", flat=True)):
                days = assistant.retention_days
                reason = f"Its retention period of {days} day{'s' * (days != 1)} ended."
                purge_batch(OPERATOR, due, reason)
                tidy_soon(after=SETTLING)
        yield len(due)


def _due(assistant: Assistant) -> QuerySet[Answer]:
    return unpurged().filter(_is_past(assistant.retention_days), ~is_held(), assistant=assistant)


def _is_past(days: int | None) -> Q:
    # From its arrival: a sender chooses `answered_at`, and must not choose when its record goes.
    return Q(received_at__lte=timezone.now() - timedelta(days=days)) if days else Q(pk__in=[])
