"""One POST, to an address that was just checked. It follows no redirect and reads no body."""

import socket
import ssl
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from functools import cache
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import NamedTuple

from django.utils import timezone
from django.utils.http import parse_http_date_safe

from reviewer.jobs.webhooks.addresses import Address, Target, locate
from reviewer.refusals import Invalid

EXCHANGE_SECONDS = 15.0
CONNECT_SECONDS = 5.0
LONGEST_RETRY_AFTER = timedelta(hours=1)
HEADERS = {"Content-Type": "application/json", "User-Agent": "Claimdesk", "Connection": "close"}


class Outcome(NamedTuple):
    status: int | None  # None: there was no reply.
    cause: str  # Empty if it was delivered. It never quotes the receiver.
    retry_after: timedelta = timedelta()


def post(url: str, body: str, headers: dict[str, str]) -> Outcome:
    deadline = time.monotonic() + EXCHANGE_SECONDS
    try:
        target, addresses = locate(url)
        with _connect(addresses, target.port, deadline) as line, _cut_at(deadline, line):
            return _exchange(line, target, body, headers)
    except Invalid as refusal:
        return Outcome(None, str(refusal))
    except (OSError, HTTPException) as error:
        return Outcome(None, _describe_error(error))


def _connect(addresses: Sequence[Address], port: int, deadline: float) -> socket.socket:
    failure: OSError = TimeoutError()
    for address in addresses:
        if (left := deadline - time.monotonic()) <= 0:
            break
        try:
            return socket.create_connection((str(address), port), min(left, CONNECT_SECONDS))
        except OSError as error:
            failure = error
    raise failure


@contextmanager
def _cut_at(deadline: float, line: socket.socket) -> Iterator[None]:
    """A socket's time limit is for each read, so a reply that trickles in would never meet it."""
    line.settimeout(EXCHANGE_SECONDS)
    handle = line.dup()  # TLS takes over the original.
    was_cut = threading.Event()

    def cut() -> None:
        was_cut.set()
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(deadline - time.monotonic(), cut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        handle.close()
        if was_cut.is_set():
            raise TimeoutError


def _exchange(line: socket.socket, target: Target, body: str, headers: dict[str, str]) -> Outcome:
    client: HTTPConnection
    if target.is_secure:
        client = HTTPSConnection(target.host, target.port, context=_tls())
        client.sock = _tls().wrap_socket(line, server_hostname=target.host)
    else:
        client = HTTPConnection(target.host, target.port)
        client.sock = line
    with closing(client):
        client.request("POST", target.path, body.encode(), HEADERS | headers)
        with client.getresponse() as reply:
            wait = _retry_after(reply.getheader("Retry-After", ""))
            return Outcome(reply.status, _describe_status(reply.status), wait)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _retry_after(header: str) -> timedelta:
    """The header holds either seconds or a date."""
    try:
        seconds = int(header)
    except ValueError:
        seconds = (parse_http_date_safe(header) or 0) - int(timezone.now().timestamp())
    return timedelta(seconds=max(0, min(seconds, LONGEST_RETRY_AFTER.total_seconds())))


def _describe_status(status: int) -> str:
    if 200 <= status < 300:
        return ""
    reply = f"The receiver replied {status}"
    if 300 <= status < 400:
        return f"{reply}, a redirect, which is not followed. Give the final address."
    with suppress(ValueError):
        reply += f" ({HTTPStatus(status).phrase})"
    return f"{reply}."


def _describe_error(error: Exception) -> str:
    match error:
        case TimeoutError():
            return "The receiver did not reply in time."
        case ConnectionRefusedError():
            return "The connection was refused. Nothing is listening at that address."
        case ssl.SSLCertVerificationError():
            return f"The receiver's certificate is not trusted: {error.verify_message.rstrip('.')}."
        case ssl.SSLError():
            return "A secure connection could not be made. The receiver may not speak https."
        case ConnectionError():
            return "The receiver closed the connection without replying."
        case HTTPException():
            return "The receiver's reply was not valid HTTP."
    return "The receiver could not be reached."
