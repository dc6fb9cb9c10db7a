"""The runner that lives inside `claimdesk serve`."""

import logging
import threading
from typing import Any

from django.db import Error, close_old_connections, connection

from reviewer.jobs import outbox

SWEEP_SECONDS = 1

logger = logging.getLogger(__name__)


class EmbeddedWorker(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="jobs", daemon=True)
        self._woken = threading.Event()
        self._stopping = False
        outbox.job_committed.connect(self._wake)

    def run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            try:
                close_old_connections()
                outbox.run_due()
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
