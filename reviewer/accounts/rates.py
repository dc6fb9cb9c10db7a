"""How many requests each token has made in this minute.

A request only counts in its own process's memory. With Redis, a thread adds those counts to the
other processes' once a second, so no request waits for Redis or fails with it.
"""

import math
import threading
import time
from collections import Counter

from django.conf import settings
from django.core.cache import caches

from reviewer.accounts.caches import RedisCache
from reviewer.refusals import TooOften

SECONDS_BETWEEN_SHARING = 1


class Tally:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute = 0
        self._made: Counter[str] = Counter()  # Here, and elsewhere as last heard.
        self._unshared: Counter[str] = Counter()
        self._sharer: threading.Thread | None = None

    def count(self, token: str) -> None:
        """`token` is a valid token's digest, so that nobody can fill the memory with guesses."""
        with self._lock:
            minute, second = divmod(time.time(), 60)
            if minute != self._minute:
                self._minute, self._made, self._unshared = int(minute), Counter(), Counter()
            if self._made[token] >= settings.TOKEN_RATE:
                wait = math.ceil(60 - second)
                raise TooOften(
                    f"The limit is {settings.TOKEN_RATE:,} requests a minute for each token. "
                    f"Send it again in {wait} s.",
                    wait,
                )
            self._made[token] += 1
            self._unshared[token] += 1
            if settings.REDIS_URL and not self._sharer:  # Only now: a thread survives no fork.
                self._sharer = threading.Thread(target=self._keep_sharing, daemon=True)
                self._sharer.start()

    def share(self, cache: RedisCache) -> None:
        with self._lock:
            minute, counts, self._unshared = self._minute, self._unshared, Counter()
        totals = cache.add_up(f"requests:{minute}", counts, timeout=120)
        with self._lock:
            if minute == self._minute:
                for token, total in totals.items():
                    self._made[token] = max(self._made[token], total + self._unshared[token])

    def _keep_sharing(self) -> None:
        while isinstance(cache := caches["default"], RedisCache):
            time.sleep(SECONDS_BETWEEN_SHARING)
            self.share(cache)


requests = Tally()
