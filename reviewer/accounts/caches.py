"""Where attempts and requests are counted, so that every web process sees the same count."""

import logging
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.cache.backends import filebased, redis
from filelock import FileLock

logger = logging.getLogger(__name__)

SECONDS_TO_LEAVE_REDIS = 10

# The addresses that are being left alone. Shared, since Django gives each thread its own cache.
_down: set[str] = set()


class FolderCache(filebased.FileBasedCache):
    def __init__(self, folder: Path, params: dict[str, Any]) -> None:
        super().__init__(str(folder), params | {"OPTIONS": {"MAX_ENTRIES": 10_000}})
        self.lock = FileLock(folder / "adding.lock")

    def add(self, *args: Any, **kwargs: Any) -> bool:
        with self.lock:  # The counters use `add` as their lock, and Django's is not atomic.
            return super().add(*args, **kwargs)


class RedisCache(redis.RedisCache):
    """While Redis is down, counts in the data folder: signing in still works, and is limited."""

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        # Celery and redis-py spell a socket's address differently.
        url = url.replace("redis+socket://", "unix://").replace("virtual_host=", "db=")
        options = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5}
        super().__init__(url, params | {"OPTIONS": options})
        self.folder = FolderCache(settings.DATA / "cache", params)
        self.url = url

    def add(self, *args: Any, **kwargs: Any) -> Any:
        return self._either("add", *args, **kwargs)

    def get(self, *args: Any, **kwargs: Any) -> Any:
        return self._either("get", *args, **kwargs)

    def set(self, *args: Any, **kwargs: Any) -> Any:
        return self._either("set", *args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> Any:
        return self._either("delete", *args, **kwargs)

    def add_up(self, name: str, counts: Mapping[str, int], timeout: int) -> dict[str, int]:
        """Adds to shared counts and gives their totals, or none while Redis is down."""
        from redis import RedisError

        if counts and self.url not in _down:
            with suppress(RedisError):
                commands = self._cache.get_client(write=True).pipeline()
                for field, count in counts.items():
                    commands.hincrby(name, field, count)
                commands.expire(name, timeout)
                return dict(zip(counts, commands.execute(), strict=False))
        return {}

    def _either(self, method: str, *args: Any, **kwargs: Any) -> Any:
        from redis import RedisError  # Slow to import, and most installations have no Redis.

        if self.url not in _down:
            try:
                return getattr(super(), method)(*args, **kwargs)
            except RedisError as cause:
                logger.warning("Counting sign-in attempts in the data folder: %s", cause)
                _down.add(self.url)
                threading.Thread(target=self._wait_for_redis, daemon=True).start()
        return getattr(self.folder, method)(*args, **kwargs)

    def _wait_for_redis(self) -> None:
        """Here, so that no request has to find out whether it is still stuck."""
        from redis import RedisError

        while self.url in _down:
            time.sleep(SECONDS_TO_LEAVE_REDIS)
            with suppress(RedisError):
                super().set("answers", True, timeout=1)
                _down.discard(self.url)
