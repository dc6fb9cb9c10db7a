"""The background work that is owed, and whether anything is there to do it. Only for admins."""

from datetime import datetime
from enum import StrEnum

from django.db.models import Case, Count, Q, Value, When
from django.utils import timezone
from pydantic import BaseModel

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.jobs import pulses
from reviewer.jobs.models import Job, Pulse
from reviewer.site.jobs.wording import cause_of, title_of

MOST_LISTED = 200


class JobState(StrEnum):
    """In the order that they are listed."""

    FAILED = "failed"
    RETRYING = "retrying"
    RUNNING = "running"
    WAITING = "waiting"
    SCHEDULED = "scheduled"


class JobOut(BaseModel):
    id: int
    title: str
    state: JobState
    cause: str | None
    attempts: int
    created_at: datetime
    due_at: datetime | None


class JobsOut(BaseModel):
    running: dict[Pulse.Part, bool]
    counts: dict[JobState, int]
    results: list[JobOut]


def overview(actor: Actor) -> JobsOut:
    require(actor, Permission.ADMINISTER)
    states, now = list(JobState), timezone.now()
    tests = {  # The first that holds.
        JobState.FAILED: Q(due_at=None),
        JobState.WAITING: Q(due_at__lte=now),  # Its worker, if it had one, has died.
        JobState.RUNNING: Q(is_running=True),
        JobState.RETRYING: ~Q(error=""),
    }
    ranks = [When(test, Value(states.index(state))) for state, test in tests.items()]
    jobs = Job.objects.annotate(rank=Case(*ranks, default=states.index(JobState.SCHEDULED)))
    counts = dict(jobs.values_list("rank").annotate(Count("pk")))
    listed = jobs.defer("arguments").order_by("rank", "due_at", "pk")[:MOST_LISTED]
    return JobsOut(
        running=pulses.running(),
        counts={state: counts.get(rank, 0) for rank, state in enumerate(states)},
        results=[_out(job, states[job.rank]) for job in listed],
    )


def _out(job: Job, state: JobState) -> JobOut:
    return JobOut(
        id=job.pk,
        title=title_of(job.name),
        state=state,
        cause=cause_of(job.error) or None,
        attempts=job.attempts,
        created_at=job.created_at,
        due_at=None if state is JobState.RUNNING else job.due_at,
    )
