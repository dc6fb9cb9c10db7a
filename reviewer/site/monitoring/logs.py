"""The log's two formats: one JSON object a line for collectors, and text for a terminal."""

import logging
import threading
from datetime import UTC, datetime
from typing import Any

import orjson

from reviewer.site.monitoring.discretion import errors_behind, message_of


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": message_of(record).encode(errors="replace").decode(),
            **_about_request(record),
        }
        if record.exc_info:
            errors = errors_behind(record.exc_info[1])
            entry["errors"] = [{"error": error, "frames": frames} for error, frames in errors]
        return orjson.dumps(entry).decode()


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = "".join(f" {name}={value}" for name, value in _about_request(record).items())
        heading = f"{self.formatTime(record)} {record.levelname} {record.name}"
        lines = [f"{heading}: {message_of(record)}{fields}"]
        for error, frames in errors_behind(record.exc_info[1] if record.exc_info else None):
            lines += [f"  {error}", *(f"    {frame}" for frame in frames)]
        return "\n".join(lines)


def catch_strays() -> None:
    """Python itself would print warnings, and errors that end a thread, with their messages."""
    logging.captureWarnings(True)
    threading.excepthook = lambda ended: logging.getLogger(__name__).error(
        "A thread failed", exc_info=ended.exc_value
    )


def _about_request(record: logging.LogRecord) -> dict[str, Any]:
    """`RequestMiddleware` leaves it on the request, which Django attaches to its own records."""
    return getattr(getattr(record, "request", None), "log_fields", {})
