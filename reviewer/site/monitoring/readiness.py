"""Whether this process can do a reviewer's work, and which parts are down."""

import logging
import threading
from collections.abc import Callable

from cachetools import TTLCache, cached
from django.conf import settings
from django.db import connection

from reviewer.jobs import pulses
from reviewer.jobs.models import Pulse
from reviewer.site import schema
from reviewer.site.monitoring.discretion import errors_behind
from spans.files import StoredFile

# Without the others, jobs wait and review goes on.
ESSENTIAL = ("database", "migrations", "storage")
SECONDS_BETWEEN_WRITES = 5

logger = logging.getLogger(__name__)


class Readiness:
    """One thread looks, and others get the last result: a hung part must not hold them all."""

    def __init__(self) -> None:
        self._looking = threading.Lock()
        self._parts: dict[str, bool] = {}

    def parts(self) -> dict[str, bool]:
        if self._looking.acquire(blocking=not self._parts):
            try:
                self._parts = self._look()
            finally:
                self._looking.release()
        return self._parts

    def _look(self) -> dict[str, bool]:
        is_connected = self._passes("database", _database_answers)
        parts = {
            "database": is_connected,
            "migrations": is_connected and self._passes("migrations", schema.is_current),
            "storage": self._passes("storage", _storage_takes_files),
        }
        if settings.REDIS_URL:
            parts["redis"] = self._passes("redis", _redis_answers)
        running = pulses.running() if parts["migrations"] else {}
        for part in (Pulse.Part.WORKER, Pulse.Part.SCHEDULER):
            if part in running:
                parts[part.value] = running[part]
        return parts

    def _passes(self, part: str, check: Callable[[], bool]) -> bool:
        try:
            return check()
        except Exception as error:  # Each client has its own.
            if self._parts.get(part, True):
                causes = [what for what, _ in errors_behind(error)]
                logger.error("The check of %s failed: %s", part, "; ".join(causes))
            return False


def _database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


@cached(TTLCache(1, SECONDS_BETWEEN_WRITES))  # A failure raises, and so is not kept.
def _storage_takes_files() -> bool:
    probe = StoredFile("probe")
    probe.write(b"ready")
    probe.delete()
    return True


def _redis_answers() -> bool:
    from celery import current_app  # Slow to import, and most installations have no Redis.

    with current_app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
    return True


readiness = Readiness()
