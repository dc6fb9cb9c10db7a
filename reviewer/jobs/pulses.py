"""Signs of life, kept in the database so that any web process can tell an admin what is running."""

import time
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from reviewer.jobs.models import Pulse

SECONDS_BETWEEN = 10
MISSED_AFTER = timedelta(seconds=3 * SECONDS_BETWEEN)

_next_at: dict[Pulse.Part, float] = {}


def beat(part: Pulse.Part) -> None:
    """Call as often as you like: it writes only now and then."""
    if time.monotonic() >= _next_at.get(part, 0):
        Pulse.objects.update_or_create(part=part, defaults={"seen_at": timezone.now()})
        _next_at[part] = time.monotonic() + SECONDS_BETWEEN


def running() -> dict[Pulse.Part, bool]:
    """For each part that this installation needs."""
    recent = Pulse.objects.filter(seen_at__gte=timezone.now() - MISSED_AFTER)
    seen = set(recent.values_list("part", flat=True))
    needed = list(Pulse.Part) if settings.REDIS_URL else [Pulse.Part.WORKER]
    return {part: part in seen for part in needed}
