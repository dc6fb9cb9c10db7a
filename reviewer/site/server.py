"""The embedded server: waitress, and the worker beside it unless Celery has that job."""

import signal
import socket
import sys
from collections.abc import Callable

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connection
from waitress.server import create_server

from reviewer.jobs import outbox
from reviewer.jobs.embedded import EmbeddedWorker
from reviewer.ledger import triggers
from reviewer.refusals import Invalid
from reviewer.site import home
from reviewer.site.channel import Channel

ALL_INTERFACES = ("0.0.0.0", "::")


def serve(*, host: str, port: int, announce: Callable[[], None]) -> None:
    """Calls `announce` once the port is ours and links can be made, then serves until stopped."""
    if missing := triggers.missing():
        raise Invalid(f"The trigger {missing[0]} is missing. Run `claimdesk verify`.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as cause:
        raise Invalid(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --port."
        ) from None
    if not settings.CONFIGURED_URL:
        _adopt_address(host, listener.getsockname()[1])

    server = create_server(
        get_internal_wsgi_application(),
        sockets=[listener],
        threads=8,
        max_request_body_size=sys.maxsize,  # `Channel` keeps the limits.
        ident="Claimdesk",
        clear_untrusted_proxy_headers=not settings.ALLAUTH_TRUSTED_PROXY_COUNT,
    )
    server.channel_class = Channel  # type: ignore[union-attr]
    if not settings.REDIS_URL:
        sys.setswitchinterval(0.0005)  # Or a busy job costs a request 5 ms at each query.
        outbox.resume()
        EmbeddedWorker().start()
    announce()
    sys.stdout.flush()
    connection.close()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    server.run()


def _adopt_address(host: str, port: int) -> None:
    name = socket.gethostname() if host in ALL_INTERFACES else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    settings.PUBLIC_URL = f"http://{name}:{port}"
    home.remember_address(settings.DATA, settings.PUBLIC_URL)
