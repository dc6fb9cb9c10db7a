from collections.abc import Iterator

from reviewer.jobs.models import Webhook
from reviewer.ledger.registry import state_check
from reviewer.ledger.snapshots import unrecorded_settings


@state_check
def webhooks_are_as_recorded() -> Iterator[str]:
    return unrecorded_settings(Webhook, Webhook.objects.all())
