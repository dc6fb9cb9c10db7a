"""gunicorn's settings: `gunicorn --config python:reviewer.site.gunicorn [--bind ADDRESS]`."""

import os
import secrets
import shutil
import tempfile
from pathlib import Path
from typing import Any

from gunicorn import glogging

from reviewer.site import environment
from reviewer.site.monitoring import logs

wsgi_app = "reviewer.site.wsgi"
bind = "127.0.0.1:8000"
workers = int(environment.text("WEB_CONCURRENCY") or 2)
worker_class = "gthread"
threads = 4  # Each keeps a connection to the database.
preload_app = True  # A bad setting stops the start, and a killed process is replaced at once.
keepalive = 75  # Longer than proxies keep an idle connection, so that none closes as it is used.
limit_request_line = 8190
control_socket_disable = True

# gunicorn would believe these from anything on loopback. The settings decide that.
secure_scheme_headers: dict[str, str] = {}
forwarder_headers = ""

# Each process counts its requests into a file here, and whichever is asked adds them all up.
_counts = Path(tempfile.gettempdir(), f"claimdesk-metrics-{secrets.token_hex(8)}")
os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(_counts)

environment.prefer_json_logs()
logs.catch_strays()


def on_starting(server: Any) -> None:
    _counts.mkdir(mode=0o700)


def on_exit(server: Any) -> None:
    shutil.rmtree(_counts, ignore_errors=True)


class Logger(glogging.Logger):  # type: ignore[misc]
    """Writes through our log, since its own would show whole addresses and error messages."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


logger_class = Logger
