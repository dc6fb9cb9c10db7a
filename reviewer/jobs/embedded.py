"""The runner that lives inside `claimdesk serve`."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.conf import settings
from django.core.signals import request_started
from django.db import connection
from django.db.models import Q

from reviewer.jobs import outbox, periodic, pulses
from reviewer.jobs.models import Pulse
from reviewer.jobs.rounds import SWEEP_SECONDS, do_round
from reviewer.jobs.webhooks.delivery import deliver

SENDERS = 3
LONGEST_PAUSE_SECONDS = 1


class EmbeddedWorker:
    """In lanes, so that no revision waits behind a slow receiver, the checker or Verify."""

    def __init__(self) -> None:
        sending = Q(name=outbox.name_of(deliver))
        unhurried = Q(name__in=settings.UNHURRIED_JOBS)
        self._lanes = [
            Lane(partial(pulses.beat, Pulse.Part.WORKER), periodic.start_due),
            Lane(lambda: outbox.run_due(~sending & ~unhurried)),
            *(Lane(partial(_run_politely, Q(name=name))) for name in settings.UNHURRIED_JOBS),
            *(Lane(lambda: outbox.run_due(sending)) for _ in range(SENDERS)),
        ]

    def start(self) -> None:
        for lane in self._lanes:
            lane.start()

    def stop(self) -> None:
        for lane in self._lanes:
            lane.stop()


class Lane(threading.Thread):
    def __init__(self, *steps: Callable[[], object]) -> None:
        super().__init__(name="jobs", daemon=True)
        self._steps = steps
        self._woken = threading.Event()
        self._stopping = False
        outbox.job_committed.connect(self._wake)

    def run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            do_round(*self._steps)
            self._woken.wait(SWEEP_SECONDS)
        connection.close()

    def stop(self) -> None:
        self._stopping = True
        self._wake()
        self.join()

    def _wake(self, **kwargs: Any) -> None:
        self._woken.set()


def _run_politely(jobs: Q) -> None:
    with connection.execute_wrapper(GivingWay()):
        outbox.run_due(jobs)


class GivingWay:
    """While requests arrive, rests for as long as it has worked, though never holding a lock.

    Threads share one interpreter, so a lower priority would only keep the others waiting for it.
    """

    def __init__(self) -> None:
        self._rested_at = time.thread_time()
        self._is_in_the_way = False
        request_started.connect(self._notice)  # Weakly, so it ends with this object.

    def __call__(self, execute: Callable[..., Any], *query: Any) -> Any:
        if not connection.in_atomic_block:
            if self._is_in_the_way:
                self._is_in_the_way = False
                time.sleep(min(time.thread_time() - self._rested_at, LONGEST_PAUSE_SECONDS))
            self._rested_at = time.thread_time()
        return execute(*query)

    def _notice(self, **kwargs: Any) -> None:
        self._is_in_the_way = True
