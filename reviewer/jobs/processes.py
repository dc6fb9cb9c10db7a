"""The processes behind `claimdesk worker` and `claimdesk scheduler`."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import wait

from celery import current_app
from celery.platforms import set_pdeathsig  # type: ignore[attr-defined]
from django.db import connection

from reviewer.jobs import periodic, pulses, tasks
from reviewer.jobs.models import Pulse
from reviewer.jobs.rounds import SWEEP_SECONDS, do_round
from reviewer.jobs.tasks import Queue
from reviewer.refusals import Refusal

SCHEDULE: list[Callable[[], object]] = [
    partial(pulses.beat, Pulse.Part.SCHEDULER),
    periodic.start_due,
    tasks.sweep,
]


def schedule() -> None:
    """Any number may run at once."""
    _exit_when_told()
    while True:
        do_round(*SCHEDULE)
        time.sleep(SWEEP_SECONDS)


def work(*, concurrency: int, niceness: int, with_schedule: bool) -> None:
    """A Celery worker for each queue, so that urgent jobs always have processes of their own."""
    connection.close()  # It cannot be shared with a fork.
    forking = multiprocessing.get_context("fork")
    workers = [
        forking.Process(target=_consume, args=(queue, concurrency, niceness)) for queue in Queue
    ]
    for worker in workers:
        worker.start()
    _exit_when_told()
    try:
        while True:
            do_round(partial(pulses.beat, Pulse.Part.WORKER), *(SCHEDULE if with_schedule else []))
            if wait([worker.sentinel for worker in workers], SWEEP_SECONDS):
                raise Refusal("One of the worker's processes has stopped, so the rest do too.")
    finally:
        for worker in workers:
            worker.terminate()  # It finishes the jobs that it has begun.
        for worker in workers:
            worker.join()


def _consume(queue: Queue, concurrency: int, niceness: int) -> None:
    set_pdeathsig("SIGKILL")  # No orphan goes on working unseen.
    os.nice(niceness if queue is Queue.URGENT else 2 * niceness)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's, which load every page.
    options = [f"--queues={queue}", f"--hostname={queue}@%h", f"--concurrency={concurrency}"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    current_app.worker_main(["--quiet", "worker", *options, *alone, "--loglevel=WARNING"])


def _exit_when_told() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
