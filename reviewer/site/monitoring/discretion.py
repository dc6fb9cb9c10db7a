"""What a log may say about a record. Whatever is not known to be free of users' text is left out.

Libraries quote freely: a path with a sign-in link, a row that broke a constraint, a field that did
not validate. No pattern could find such text afterwards, so it is never put in.
"""

import logging
import os
import re
import traceback
from collections.abc import Iterator

from django.core.exceptions import ImproperlyConfigured

from spans.files import StorageUnavailable

LEFT_OUT = "…"

# Ours, which are written with this in mind, and Celery's, whose messages only name a queue.
_TRUSTED = re.compile(r"(reviewer|spans|evalset|celery\.worker|kombu|multiprocessing)\b")
_PLACEHOLDER = re.compile(r"%(\(\w+\))?[-#0-9. +]*[a-z]")
# Of the messages that come ready-made, the openings that are worth keeping.
_OPENING = re.compile(
    r"Invalid request|Invalid HTTP_HOST header|Exception while serving|Error handling request"
    r"|total open connections [a-z ]+|\S+\.py:\d+: \w+Warning"
)


def message_of(record: logging.LogRecord) -> str:
    # gunicorn's main threads only start, watch and stop. Other threads read the requests.
    is_supervising = (record.name, record.threadName) == ("gunicorn.error", "MainThread")
    if _TRUSTED.match(record.name) or is_supervising:
        return record.getMessage()
    if record.name == "django.request":
        return "The request failed"
    if record.args:
        return _PLACEHOLDER.sub(LEFT_OUT, str(record.msg))
    if opening := _OPENING.match(str(record.msg)):
        return f"{opening[0]} {LEFT_OUT}"
    return f"{LEFT_OUT} at {record.filename}:{record.lineno}"


def errors_behind(error: BaseException | None) -> Iterator[tuple[str, list[str]]]:
    """The error and those that it was raised from: what each was, and where, innermost last."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        frames = traceback.walk_tb(error.__traceback__)
        yield (
            _describe(error),
            [f"{f.f_code.co_filename}:{n} {f.f_code.co_name}" for f, n in frames],
        )
        error = error.__cause__ or error.__context__


def _describe(error: BaseException) -> str:
    kind = type(error)
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError) and error.errno:
        return f"{name}: {os.strerror(error.errno)}"
    if code := getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None):
        return f"{name}: {code}"
    # With no SQLSTATE, it is about the connection: PostgreSQL has not answered a statement.
    is_about_connection = name in ("psycopg.OperationalError", "redis.exceptions.ConnectionError")
    if is_about_connection or isinstance(error, ImproperlyConfigured | StorageUnavailable):
        return f"{name}: {error}"
    return name
