"""What a change to an assistant's settings does to the answers that it has already sent."""

from typing import Any

from django.dispatch import receiver

from reviewer.accounts.assistants import assistant_changed
from reviewer.accounts.models import Assistant
from reviewer.answers.models import Answer
from reviewer.answers.release import CLEARED
from reviewer.jobs import outbox
from reviewer.review.retiring import retire_expired
from reviewer.review.revisions.matching import match_for_assistant
from reviewer.review.state import restate_all


def recheck_release(*, assistant_id: int) -> None:
    """A job: its users' groups decide whether they are still entitled."""
    restate_all(Answer.objects.filter(assistant=assistant_id, state__status__in=CLEARED))


@receiver(assistant_changed)
def _catch_up_soon(assistant: Assistant, changed: set[str], **kwargs: Any) -> None:
    if "lifetime_days" in changed and assistant.lifetime_days:
        outbox.enqueue(retire_expired, assistant_id=assistant.pk)
    if "groups" in changed:
        outbox.enqueue(match_for_assistant, assistant_id=assistant.pk)
    if changed & {"user_groups", "lifetime_days"}:
        outbox.enqueue(recheck_release, assistant_id=assistant.pk)
