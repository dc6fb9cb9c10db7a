"""Timing the product from outside, over HTTP on loopback."""

import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection

from django.db import connection

from tests import servers


@contextmanager
def server():
    """gunicorn on PostgreSQL, the embedded server on SQLite. Yields its port."""
    port = servers.free_port()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # As autovacuum would have, over a slower filling.
            cursor.execute("CHECKPOINT")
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

    def request(self, method, path, body=None, headers=None):
        began = time.perf_counter()
        http = HTTPConnection("127.0.0.1", self.port)
        http.request(method, path, body, self.headers | (headers or {}))
        response = http.getresponse()
        content = response.read()
        self.milliseconds.append(1000 * (time.perf_counter() - began))
        http.close()
        assert response.status < 300, (path, response.status, content[:300])
        return content.decode()

    def report(self, name, *, requests_each=1, warm_up=0):
        times = self.milliseconds[warm_up * requests_each :]
        times = [sum(times[i : i + requests_each]) for i in range(0, len(times), requests_each)]
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        print(f"{name:<52} median {statistics.median(times):7.1f} ms   p95 {p95:7.1f} ms")
        self.milliseconds = []


@contextmanager
def rate(name, count, unit):
    began = time.perf_counter()
    yield
    seconds = time.perf_counter() - began
    print(f"{name:<52} {seconds:7.1f} s, {count / seconds:,.0f} {unit} a second")
