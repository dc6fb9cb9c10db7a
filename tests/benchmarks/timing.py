"""Timing the product from outside, over HTTP on loopback."""

import gzip
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from django.conf import settings
from django.db import connection

from tests import servers

CSRF = "a" * 32


def settle():
    """As autovacuum would have, over a slower filling."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")


@contextmanager
def server():
    """gunicorn on PostgreSQL, the embedded server on SQLite. Yields its port."""
    port = servers.free_port()
    if connection.vendor == "postgresql":
        settle()
        command = ["gunicorn", "reviewer.site.wsgi", f"--bind=127.0.0.1:{port}", "--workers=2"]
        command += ["--log-level=error"]
    else:
        command = ["manage", "serve", f"--port={port}"]
    with servers.running([sys.executable, "-m", *command], stdout=subprocess.DEVNULL):
        servers.wait_until(lambda: servers.is_listening(port))
        yield port


class Stopwatch:
    """Makes requests, and keeps how long each took from connecting to the last byte."""

    def __init__(self, port, headers):
        self.port, self.headers, self.milliseconds = port, headers, []

    def send(self, method, path, body=None, headers=None):
        """The response, whatever its status, and its content."""
        headers = {"Accept-Encoding": "gzip"} | self.headers | (headers or {})
        began = time.perf_counter()
        with closing(HTTPConnection("127.0.0.1", self.port)) as http:
            try:
                http.request(method, path, body, headers)
                response = http.getresponse()
                content = response.read()
            finally:
                self.milliseconds.append(1000 * (time.perf_counter() - began))
        is_packed = response.getheader("Content-Encoding") == "gzip"
        return response, gzip.decompress(content) if is_packed else content

    def request(self, method, path, body=None, headers=None):
        response, content = self.send(method, path, body, headers)
        assert response.status < 300, (path, response.status, content[:300])
        return content.decode()

    def take(self, *, requests_each=1, warm_up=0):
        """The times so far, which it then forgets."""
        times, self.milliseconds = self.milliseconds[warm_up * requests_each :], []
        return [sum(times[i : i + requests_each]) for i in range(0, len(times), requests_each)]

    def report(self, name, *, requests_each=1, warm_up=0):
        times = self.take(requests_each=requests_each, warm_up=warm_up)
        print(f"{name:<52} median {statistics.median(times):7.1f} ms   p95 {p95(times):7.1f} ms")


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def together(work, clients):
    """Calls `work` with each client at once, and returns the results."""
    with ThreadPoolExecutor(len(clients)) as pool:
        return list(pool.map(work, clients))


def signed_in(port, member):
    session = member.pages.cookies[settings.SESSION_COOKIE_NAME].value
    cookies = f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={CSRF}"
    return Stopwatch(port, {"Cookie": cookies, "X-CSRFToken": CSRF})


def with_token(port, caller):
    headers = {"Authorization": f"Bearer {caller.token}", "Content-Type": "application/json"}
    return Stopwatch(port, headers)


@contextmanager
def rate(name, count, unit):
    began = time.perf_counter()
    yield
    seconds = time.perf_counter() - began
    print(f"{name:<52} {seconds:7.1f} s, {count / seconds:,.0f} {unit} a second")
