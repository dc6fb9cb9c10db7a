"""What integrations and auditors are told about release."""

from django.test import override_settings

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs.models import Delivery
from reviewer.jobs.webhooks.signing import secret_from
from reviewer.review.models import Checkpoint
from reviewer.site.webhooks.actions import add_webhook


def subscribe(receiver):
    """Returns the secret that its notices are signed with."""
    with override_settings(WEBHOOK_PRIVATE_HOSTS=["127.0.0.1"]):
        return secret_from(add_webhook(actor=OPERATOR, url=receiver.url).seed)


def released_by_notices():
    """Each must tell its receiver something new."""
    released = set()
    for notice in (each.payload for each in Delivery.objects.order_by("id")):
        if notice["type"] in ("answer.releasable", "answer.held"):
            assert (notice["type"] == "answer.held") == (notice["data"]["id"] in released)
            released ^= {notice["data"]["id"]}
    return released


def released_by_checkpoints():
    last = dict(Checkpoint.objects.order_by("number").values_list("answer", "holds"))
    return {str(answer) for answer, holds in last.items() if not holds}
