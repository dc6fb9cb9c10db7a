from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Query, Router, Schema, Status
from pydantic import Field

from reviewer.accounts.actors import TokenRequest
from reviewer.jobs.models import Delivery, Webhook
from reviewer.jobs.webhooks.signing import secret_from
from reviewer.paging import paginate
from reviewer.schemas import Input, Name, Text, refuse_unknown
from reviewer.site.webhooks import actions
from reviewer.site.webhooks.reading import LogQuery, access_webhook, log_of, webhooks

router = Router(tags=["Administration"])


class WebhookIn(Input):
    url: Text
    assistant: Name | None = None


class WebhookChangeIn(Input):
    url: Text | None = None
    assistant: Name | None = None
    enabled: bool | None = None


class RetryIn(Input):
    delivery: UUID | None = None


class WebhookOut(Schema):
    id: int
    url: str
    assistant: str | None
    enabled: bool = Field(validation_alias="is_on")
    gone: bool = Field(validation_alias="is_gone")
    waiting: int
    failed: int


class WebhookWithSecretOut(WebhookOut):
    secret: str

    @staticmethod
    def resolve_secret(webhook: Webhook) -> str:
        return secret_from(webhook.seed)


class WebhookListOut(Schema):
    results: list[WebhookOut] = Field(validation_alias="rows")
    next_cursor: str | None


class DeliveryOut(Schema):
    id: UUID
    message_id: str
    payload: dict[str, Any]
    status: Delivery.Status
    attempts: int
    cause: str
    created_at: datetime
    attempted_at: datetime | None
    due_at: datetime | None


class DeliveryListOut(Schema):
    results: list[DeliveryOut] = Field(validation_alias="rows")
    next_cursor: str | None


class RetriedOut(Schema):
    deliveries: int


@router.get("/webhooks", response=WebhookListOut)
def list_webhooks(request: TokenRequest, cursor: str | None = None) -> object:
    refuse_unknown(request.GET, ["cursor"])
    return paginate(webhooks(request.auth), cursor, order="pk")


@router.post("/webhooks", response={201: WebhookWithSecretOut})
def add_webhook(request: TokenRequest, body: WebhookIn) -> Status[Webhook]:
    """Without `assistant`, it covers all of them. Only this reply holds the secret."""
    webhook = actions.add_webhook(actor=request.auth, url=body.url, assistant=body.assistant)
    return Status(201, access_webhook(request.auth, webhook.pk))


@router.get("/webhooks/{int:webhook_id}", response=WebhookOut)
def get_webhook(request: TokenRequest, webhook_id: int) -> Webhook:
    refuse_unknown(request.GET, [])
    return access_webhook(request.auth, webhook_id)


@router.patch("/webhooks/{int:webhook_id}", response=WebhookOut)
def change_webhook(request: TokenRequest, webhook_id: int, body: WebhookChangeIn) -> Webhook:
    """Replace the fields that are given. A null `assistant` means all of them."""
    changes = body.model_dump(exclude_unset=True)
    actions.change_webhook(actor=request.auth, webhook_id=webhook_id, **changes)
    return access_webhook(request.auth, webhook_id)


@router.delete("/webhooks/{int:webhook_id}", response={204: None})
def remove_webhook(request: TokenRequest, webhook_id: int) -> Status[None]:
    actions.remove_webhook(actor=request.auth, webhook_id=webhook_id)
    return Status(204, None)


@router.post("/webhooks/{int:webhook_id}/secret", response=WebhookWithSecretOut)
def rotate_webhook_secret(request: TokenRequest, webhook_id: int) -> Webhook:
    """Replace the secret. For 24 hours, deliveries are signed with the old one too."""
    actions.rotate_secret(actor=request.auth, webhook_id=webhook_id)
    return access_webhook(request.auth, webhook_id)


@router.post("/webhooks/{int:webhook_id}/test", response=DeliveryOut)
def send_webhook_test(request: TokenRequest, webhook_id: int) -> Delivery:
    """Send a `webhook.test` notice, and wait to see how it went."""
    return actions.send_test(actor=request.auth, webhook_id=webhook_id)


@router.get("/webhooks/{int:webhook_id}/deliveries", response=DeliveryListOut)
def list_deliveries(request: TokenRequest, webhook_id: int, query: Query[LogQuery]) -> object:
    """Newest first."""
    refuse_unknown(request.GET, LogQuery.model_fields)
    return log_of(access_webhook(request.auth, webhook_id), query)


@router.post("/webhooks/{int:webhook_id}/retry", response={202: RetriedOut})
def retry_deliveries(request: TokenRequest, webhook_id: int, body: RetryIn) -> Status[RetriedOut]:
    """Send one `delivery` again, or without it all that have not arrived."""
    count = actions.retry(actor=request.auth, webhook_id=webhook_id, delivery_id=body.delivery)
    return Status(202, RetriedOut(deliveries=count))
