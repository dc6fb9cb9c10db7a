"""Work that a stream of batches leaves behind, and that would slow the stream down."""

from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from reviewer.jobs import outbox
from reviewer.jobs.models import Job

LULL = timedelta(seconds=2)
LONGEST_WAIT = timedelta(minutes=10)


def enqueue_for_a_lull(work: Callable[..., None], **arguments: str | int) -> None:
    """Like `enqueue`. Each call puts off the earlier ones, so all start soon after the last."""
    name, now = outbox.name_of(work), timezone.now()
    later = now + 2 * LULL  # So that each is put off once in a while, and not by every call.
    nearly_due = Job.objects.filter(
        name=name,
        attempts=0,
        error="",  # Not one that was due, and only waits out an outage.
        due_at__gt=now,
        due_at__lt=now + LULL,
        created_at__gt=now - LONGEST_WAIT,
    )
    if ids := list(nearly_due.select_for_update(skip_locked=True).values_list("pk", flat=True)):
        Job.objects.filter(pk__in=ids, attempts=0).update(due_at=later)
    # Not by `enqueue_at`, which would compare its arguments with those of every job that waits.
    Job.objects.create(name=name, arguments=arguments, due_at=later)
