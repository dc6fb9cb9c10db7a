"""Webhooks and their logs, which only admins may see."""

from typing import TYPE_CHECKING, TypedDict

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.models import Assistant
from reviewer.jobs.models import Delivery, Webhook
from reviewer.paging import Page, paginate
from reviewer.refusals import NotFound
from reviewer.schemas import Input, Name

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations


class Summary(TypedDict):
    assistant: str | None
    waiting: int
    failed: int


class LogQuery(Input):
    status: Delivery.Status | None = None
    cursor: Name | None = None


def webhooks(actor: Actor) -> "QuerySet[WithAnnotations[Webhook, Summary]]":
    require(actor, Permission.ADMINISTER)
    assistant = Assistant.objects.filter(pk=OuterRef("assistant_id"))
    return Webhook.objects.filter(is_removed=False).annotate(
        assistant=Subquery(assistant.values("name")),
        waiting=_count(Delivery.Status.WAITING),
        failed=_count(Delivery.Status.FAILED),
    )


def access_webhook(actor: Actor, webhook_id: int) -> "WithAnnotations[Webhook, Summary]":
    if webhook := webhooks(actor).filter(pk=webhook_id).first():
        return webhook
    raise NotFound("webhook")


def log_of(webhook: Webhook, query: LogQuery) -> Page[Delivery]:
    deliveries = webhook.deliveries.all()
    if query.status:
        deliveries = deliveries.filter(status=query.status)
    return paginate(deliveries, query.cursor)


def _count(status: Delivery.Status) -> Coalesce:
    deliveries = Delivery.objects.filter(webhook=OuterRef("pk"), status=status)
    return Coalesce(Subquery(deliveries.values("webhook").annotate(n=Count("*")).values("n")), 0)
