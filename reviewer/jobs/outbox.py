"""The outbox. Runners only deliver its rows, so a lost message or a dead worker loses nothing."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial

from django.db import Error, connection, transaction
from django.db.models import Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import import_string

from reviewer.jobs.models import Job
from reviewer.jobs.outages import outage_behind

ALL_JOBS = Q()
MOST_FAILURES = 5
# A job cannot be blamed for a worker that was killed, until that keeps happening to it alone.
BLAMELESS_INTERRUPTIONS = 10
MOST_INTERRUPTIONS = 30
WORKER_STOPPED = "WorkerStopped"
WAIT_OUT_OUTAGE = timedelta(seconds=2)
# A running job keeps putting off its due time by this much. If its worker dies, it falls due.
TIME_TO_FINISH = timedelta(seconds=15)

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
        transaction.on_commit(lambda: job_committed.send_robust(Job, name=job.name))
    return job


def name_of(work: Callable[..., None]) -> str:
    return f"{work.__module__}.{work.__name__}"


def due(among: Q = ALL_JOBS) -> QuerySet[Job]:
    return Job.objects.filter(among, due_at__lte=timezone.now()).order_by("due_at")


def due_job_ids(among: Q = ALL_JOBS) -> list[int]:
    return list(due(among).values_list("pk", flat=True)[:1000])


def run_due(among: Q = ALL_JOBS) -> None:
    """And those that they start."""
    while job_ids := due_job_ids(among):
        for job_id in job_ids:
            run(job_id)


def run_next(among: Q) -> bool:
    """Runs the oldest due job, if any. Kinds that no one is running go first, past any backlog."""
    under_way = Job.objects.filter(is_running=True, due_at__gt=timezone.now()).values("name")
    waiting = due(among).values_list("pk", flat=True)
    while job_id := waiting.exclude(name__in=under_way).first() or waiting.first():
        if run(job_id):
            return True
    return False


def run(job_id: int) -> bool:
    """Does nothing, and says so, if the job is done, not due, or running elsewhere."""
    if (job := _take(job_id)) is None:
        return False
    # Should this attempt be taken for dead, it must not speak for the next.
    row = Job.objects.filter(pk=job_id, attempts=job.attempts, is_running=True)
    try:
        with _kept_from_falling_due(row):
            import_string(job.name)(**job.arguments)
    except Exception as error:
        _insist(partial(row.update, is_running=False, **_after_failure(job, error)))
    else:
        _insist(Job.objects.filter(pk=job_id).delete)
    return True


def _take(job_id: int) -> Job | None:
    row, now = due(Q(pk=job_id)), timezone.now()
    if (job := row.first()) is None:
        return None
    row = row.filter(attempts=job.attempts)
    interruptions = job.attempts - job.failures
    if job.is_running and interruptions > BLAMELESS_INTERRUPTIONS:
        pause = timedelta(seconds=(interruptions - BLAMELESS_INTERRUPTIONS) ** 2)
        due_at = now + pause if interruptions < MOST_INTERRUPTIONS else None
        row.update(due_at=due_at, is_running=False, error=WORKER_STOPPED)
        return None
    job.attempts += 1
    taken = row.update(due_at=now + TIME_TO_FINISH, attempts=job.attempts, is_running=True)
    return job if taken else None


def _after_failure(job: Job, error: Exception) -> dict[str, object]:
    cause, now = type(error).__name__, timezone.now()  # The message might quote a document.
    if outage := outage_behind(error):  # It may last for hours, and is not held against the job.
        logger.warning("Job %s (%s) waits: %s", job.pk, job.name, outage)
        due_soon = now + WAIT_OUT_OUTAGE
        return {"due_at": due_soon, "error": outage.value, "attempts": job.attempts - 1}
    logger.error("Job %s (%s) failed with %s", job.pk, job.name, cause, exc_info=error)
    failures = job.failures + 1
    due_at = now + timedelta(seconds=4**failures) if failures < MOST_FAILURES else None
    return {"due_at": due_at, "error": cause, "failures": failures}


def _insist(write: Callable[[], object]) -> object:
    """Waits for a database that is restarting, or the job would look interrupted."""
    deadline = time.monotonic() + TIME_TO_FINISH.total_seconds()
    while True:
        try:
            return write()
        except Error as error:
            if not outage_behind(error) or time.monotonic() > deadline:
                raise
        connection.close()
        time.sleep(0.5)


@contextmanager
def _kept_from_falling_due(row: QuerySet[Job]) -> Iterator[None]:
    """Reading a long scan can take an hour."""
    if connection.in_atomic_block:  # It has the row locked, so the thread could only wait for it.
        yield
        return
    finished = threading.Event()

    def put_off() -> None:
        while not finished.wait(TIME_TO_FINISH.total_seconds() / 5):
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
    """For the only runner, as it starts: what it was running before need not time out first."""
    Job.objects.filter(is_running=True).update(due_at=timezone.now())


def retry(job_id: int | None = None) -> int:
    """Gives a job that was given up on, or all of them, a fresh start. Says how many."""
    given_up = Job.objects.filter(ALL_JOBS if job_id is None else Q(pk=job_id), due_at=None)
    return given_up.update(due_at=timezone.now(), attempts=0, failures=0)
