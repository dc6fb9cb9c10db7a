"""What an admin does to webhooks. No name is looked up, and nothing sent, inside a transaction."""

from datetime import timedelta
from types import EllipsisType
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.assistants import assistant_named
from reviewer.jobs.models import Delivery, Webhook
from reviewer.jobs.webhooks.addresses import locate
from reviewer.jobs.webhooks.delivery import attempt, give_up, schedule_pruning, wake
from reviewer.jobs.webhooks.notices import body_of
from reviewer.jobs.webhooks.signing import new_seed
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, NotFound
from reviewer.site.webhooks.reading import access_webhook

OLD_SECRET_SIGNS_FOR = timedelta(hours=24)


def add_webhook(*, actor: Actor, url: str, assistant: str | None = None) -> Webhook:
    require(actor, Permission.ADMINISTER)
    locate(url)
    with transaction.atomic():
        webhook = Webhook.objects.create(url=url, assistant_id=_id_of(assistant), seed=new_seed())
        record_settings(actor, webhook)
    return webhook


def change_webhook(
    *,
    actor: Actor,
    webhook_id: int,
    url: str | None = None,
    assistant: str | EllipsisType | None = ...,
    enabled: bool | None = None,
) -> None:
    """Replaces whatever is given. An `assistant` of None means all of them."""
    saved = access_webhook(actor, webhook_id)
    if url is not None and url != saved.url:
        locate(url)
    with transaction.atomic():
        webhook = _lock(actor, webhook_id)
        if enabled or url not in (None, webhook.url):
            webhook.is_gone = False
        webhook.url = url or webhook.url
        if assistant is not ...:
            webhook.assistant_id = _id_of(assistant)
        if enabled is not None:
            webhook.is_enabled = enabled
        webhook.save()
        if webhook.is_on:
            wake(webhook)
        else:
            give_up(webhook)
        record_settings(actor, webhook)


@transaction.atomic
def rotate_secret(*, actor: Actor, webhook_id: int) -> None:
    webhook = _lock(actor, webhook_id)
    webhook.seed, webhook.old_seed = new_seed(), webhook.seed
    webhook.old_seed_until = timezone.now() + OLD_SECRET_SIGNS_FOR
    webhook.save()
    record_settings(actor, webhook)


@transaction.atomic
def remove_webhook(*, actor: Actor, webhook_id: int) -> None:
    """The row stays, for the ledger to be checked against."""
    webhook = _lock(actor, webhook_id)
    webhook.is_removed, webhook.is_enabled = True, False
    webhook.save()
    webhook.deliveries.all().delete()
    record_settings(actor, webhook)


def send_test(*, actor: Actor, webhook_id: int) -> Delivery:
    """Makes one attempt, at once, even if the webhook is off."""
    webhook, now = access_webhook(actor, webhook_id), timezone.now()
    delivery = webhook.deliveries.create(
        body=body_of("webhook.test", now, {}),
        created_at=now,
        status=Delivery.Status.FAILED,
        cause="The test has not finished.",
    )
    schedule_pruning()
    attempt(webhook, delivery)
    delivery = webhook.deliveries.filter(pk=delivery.pk).first() or delivery
    if delivery.status == Delivery.Status.DELIVERED:
        wake(webhook)
    return delivery


@transaction.atomic
def retry(*, actor: Actor, webhook_id: int, delivery_id: UUID | None = None) -> int:
    """Makes one delivery due now, or else all that have not arrived. Returns how many."""
    webhook = _lock(actor, webhook_id)
    if not webhook.is_on:
        raise Conflict("This webhook is switched off. Switch it on first.")
    if delivery_id:
        chosen = webhook.deliveries.filter(pk=delivery_id)
    else:
        chosen = webhook.deliveries.exclude(status=Delivery.Status.DELIVERED)
    count = chosen.update(status=Delivery.Status.WAITING, due_at=timezone.now())
    if delivery_id and not count:
        raise NotFound("delivery")
    wake(webhook)
    return count


def _lock(actor: Actor, webhook_id: int) -> Webhook:
    require(actor, Permission.ADMINISTER)
    present = Webhook.objects.filter(pk=webhook_id, is_removed=False)
    if webhook := present.select_for_update(no_key=True).first():
        return webhook
    raise NotFound("webhook")


def _id_of(assistant: str | None) -> int | None:
    return None if assistant is None else assistant_named(assistant).pk
