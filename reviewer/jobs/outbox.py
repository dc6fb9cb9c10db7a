"""The outbox. Runners only deliver its rows, so a lost message or a dead worker loses nothing."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db import Error, connection, transaction
from django.db.models import F, Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import import_string

from reviewer.jobs.models import Job

ALL_JOBS = Q()
MOST_ATTEMPTS = 5
# A running job keeps putting off its due time by this much. If its worker dies, it falls due.
TIME_TO_FINISH = timedelta(minutes=2)

logger = logging.getLogger(__name__)

# Lets a runner start at once. Each also sweeps, so nothing depends on this being heard.
job_committed = Signal()


def enqueue(work: Callable[..., None], **arguments: str | int) -> Job:
    """Call inside the transaction of the job's cause. `work` must be safe to run twice."""
    return _create(timezone.now(), work, arguments)


@transaction.atomic(savepoint=False)
def enqueue_at(moment: datetime, work: Callable[..., None], **arguments: str | int) -> Job:
    """Has `work` start by `moment`. An identical job that waits, and is due no later, stands in.

    So `work` may run early, and must then enqueue itself for whatever is still to come.
    """
    waiting = Job.objects.filter(
        name=name_of(work), arguments=arguments, attempts=0, due_at__lte=moment
    )
    # Locked, or it might run before the cause is committed. Skipping rules out a deadlock.
    stand_in = waiting.select_for_update(skip_locked=True).first()
    return stand_in or _create(moment, work, arguments)


def _create(moment: datetime, work: Callable[..., None], arguments: dict[str, str | int]) -> Job:
    job = Job.objects.create(name=name_of(work), arguments=arguments, due_at=moment)
    if moment <= timezone.now():
        transaction.on_commit(lambda: job_committed.send_robust(Job, job_id=job.pk))
    return job


def name_of(work: Callable[..., None]) -> str:
    return f"{work.__module__}.{work.__name__}"


def due_job_ids(among: Q = ALL_JOBS) -> list[int]:
    due = Job.objects.filter(among, due_at__lte=timezone.now()).order_by("due_at")
    return list(due.values_list("pk", flat=True)[:1000])


def run_due(among: Q = ALL_JOBS) -> None:
    """And those that they start."""
    while due := due_job_ids(among):
        for job_id in due:
            run(job_id)


def run(job_id: int) -> None:
    """Does nothing if the job is done, not due, or running elsewhere."""
    row, now = Job.objects.filter(pk=job_id), timezone.now()
    taken = row.filter(due_at__lte=now).update(
        due_at=now + TIME_TO_FINISH, attempts=F("attempts") + 1, is_running=True
    )
    job = row.first() if taken else None
    if job is None:
        return
    if job.attempts > MOST_ATTEMPTS:
        row.update(due_at=None, is_running=False, error="The worker stopped while running it")
        return
    try:
        with _kept_from_falling_due(row):
            import_string(job.name)(**job.arguments)
    except Exception as error:
        cause = type(error).__name__  # The message might quote a document.
        logger.error("Job %s (%s) failed with %s", job.pk, job.name, cause)
        retry_at = timezone.now() + timedelta(seconds=4**job.attempts)
        due_at = retry_at if job.attempts < MOST_ATTEMPTS else None
        row.update(due_at=due_at, is_running=False, error=cause)
    else:
        row.delete()


@contextmanager
def _kept_from_falling_due(row: QuerySet[Job]) -> Iterator[None]:
    """Reading a long scan can take an hour."""
    finished = threading.Event()

    def put_off() -> None:
        while not finished.wait(TIME_TO_FINISH.total_seconds() / 4):
            with suppress(Error):  # At worst the job runs twice, which is safe.
                row.update(due_at=timezone.now() + TIME_TO_FINISH)
            connection.close()

    heartbeat = threading.Thread(target=put_off, daemon=True)
    heartbeat.start()
    try:
        yield
    finally:
        finished.set()
        heartbeat.join()


def resume() -> None:
    """For a runner that starts: what was running when it last stopped need not time out first."""
    Job.objects.filter(is_running=True).update(due_at=timezone.now())


def retry(job_id: int) -> None:
    Job.objects.filter(pk=job_id, due_at=None).update(due_at=timezone.now(), attempts=0)
