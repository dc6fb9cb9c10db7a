"""The runner that lives inside `claimdesk serve`."""

import logging
import threading
from typing import Any

from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.db.models import Q

from reviewer.jobs import outbox
from reviewer.jobs.webhooks.delivery import deliver

SWEEP_SECONDS = 1
SENDERS = 3

logger = logging.getLogger(__name__)


class EmbeddedWorker:
    """In lanes, so that no revision waits behind a slow receiver, the checker or Verify."""

    def __init__(self) -> None:
        sending = Q(name=outbox.name_of(deliver))
        unhurried = Q(name__in=settings.UNHURRIED_JOBS)
        self._lanes = [
            Lane(~sending & ~unhurried),
            *(Lane(Q(name=name)) for name in settings.UNHURRIED_JOBS),
            *(Lane(sending) for _ in range(SENDERS)),
        ]

    def start(self) -> None:
        for lane in self._lanes:
            lane.start()

    def stop(self) -> None:
        for lane in self._lanes:
            lane.stop()


class Lane(threading.Thread):
    def __init__(self, jobs: Q) -> None:
        super().__init__(name="jobs", daemon=True)
        self._jobs = jobs
        self._woken = threading.Event()
        self._stopping = False
        outbox.job_committed.connect(self._wake)

    def run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            try:
                close_old_connections()
                outbox.run_due(self._jobs)
            except Error as error:
                logger.error("The outbox could not be read: %s", type(error).__name__)
            self._woken.wait(SWEEP_SECONDS)
        connection.close()

    def stop(self) -> None:
        self._stopping = True
        self._wake()
        self.join()

    def _wake(self, **kwargs: Any) -> None:
        self._woken.set()
