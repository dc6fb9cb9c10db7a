"""Work that comes round, under either runner, once however many workers and schedulers there are.

To declare some, add a function that takes no arguments to the setting, with its interval:

    PERIODIC_JOBS = {"reviewer.example.tidy_up": 24 * 60 * 60}

It runs as an ordinary job: first when a runner sees it, then each time the interval has passed.
Restarts do not reset the interval, turns that were missed are not made up, and none begins while
the last is unfinished. It must be safe to run twice. If it may take minutes, list it in
`UNHURRIED_JOBS` as well. Tests call the function itself, or `start_due` and `outbox.run_due`.
"""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from reviewer.jobs import outbox
from reviewer.jobs.models import Job, Routine


def start_due() -> None:
    now = timezone.now()
    last = dict(Routine.objects.values_list("name", "started_at"))
    for name, seconds in settings.PERIODIC_JOBS.items():
        due_since = now - timedelta(seconds=seconds)
        if name in last and last[name] > due_since:
            continue
        with transaction.atomic():
            _, is_new = Routine.objects.get_or_create(name=name, defaults={"started_at": now})
            still_due = Routine.objects.filter(name=name, started_at__lte=due_since)
            if is_new or still_due.update(started_at=now):
                _start(name)


def _start(name: str) -> None:
    work = import_string(name)
    if unfinished := Job.objects.filter(name=outbox.name_of(work), arguments={}).first():
        outbox.retry(unfinished.pk)  # If it was given up on, it has another chance.
    else:
        outbox.enqueue(work)
