"""Acting out the past in order, so that the facts and the ledger agree on when it happened."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from heapq import heappop, heappush
from itertools import count

from django.utils import timezone

from reviewer.telemetry.observing import monday_of

WEEKS = 12  # Before the present one.


class Agenda:
    def __init__(self) -> None:
        self.present = timezone.now()
        self._scenes: list[tuple[datetime, int, Callable[[], object]]] = []
        self._order = count()
        self._behind = timedelta.max

    def day(self, *, week: int, weekday: int = 0) -> datetime:
        day = monday_of(timezone.localdate(self.present)) + timedelta(7 * (week - WEEKS) + weekday)
        return datetime.combine(day, time(10), timezone.get_current_timezone())

    def add(self, moment: datetime, scene: Callable[[], object]) -> None:
        """A scene may add others."""
        heappush(self._scenes, (moment, next(self._order), scene))

    def play(self) -> None:
        """The actions take no date. They ask Django the time, and meanwhile it tells them ours."""
        real_now = timezone.now
        timezone.now = lambda: real_now() - self._behind
        try:
            while self._scenes:
                moment, _, scene = heappop(self._scenes)
                self._behind = min(self._behind, max(real_now() - moment, timedelta()))
                scene()
        finally:
            timezone.now = real_now

    def spend(self, seconds: float) -> datetime:
        """Moves the clock on, though never past the real one."""
        self._behind = max(self._behind - timedelta(seconds=seconds), timedelta())
        return timezone.now()
