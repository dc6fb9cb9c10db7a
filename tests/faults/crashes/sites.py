"""The two ways to run Claimdesk, each on servers of its own."""

import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psycopg

from tests import servers
from tests.faults.crashes.machine import Disk, Service
from tests.servers import free_port, is_listening, wait_until
from tests.site.installation import CHECKOUT, Installation

PATIENCE = 300  # Seconds. Only a failing test waits this long.


class Site:
    """`runner` is the service that does the jobs."""

    def __init__(self, logs, disk):
        self.logs, self.disk, self.port, self.services = logs, disk, free_port(), []

    def service(self, name, *command, **options):
        options = {"cwd": self.logs, "env": self.claimdesk.env} | options
        self.services.append(Service(command, log=self.logs / f"{name}.log", **options))
        return self.services[-1]

    def install(self, **variables):
        data = str(self.disk.folder / "data")
        self.claimdesk = Installation(
            self.logs, CLAIMDESK_DATA=data, PYTHONPATH=str(CHECKOUT), **variables
        )

    def populate(self):
        script = [sys.executable, "-m", "tests.faults.crashes.populate"]
        self.keys = json.loads(subprocess.check_output(script, env=self.claimdesk.env))


class Embedded(Site):
    def start(self):
        self.install()
        self.populate()
        command = [*self.claimdesk.program, "serve", "--port", str(self.port)]
        self.runner = self.service("serve", *command)
        self.runner.start()

    def rows(self, query):
        file = self.claimdesk.data / "claimdesk.sqlite3"
        with closing(sqlite3.connect(f"file:{file}?mode=ro", uri=True, timeout=1)) as database:
            return database.execute(query).fetchall()


class Production(Site):
    database = None

    def start(self):
        postgres_port, self.redis_port = free_port(), free_port()
        self.database_url = f"postgres://claimdesk@127.0.0.1:{postgres_port}/postgres"
        self.install(
            DATABASE_URL=self.database_url, REDIS_URL=f"redis://127.0.0.1:{self.redis_port}/0"
        )
        self.claimdesk.env["TMPDIR"] = str(self.logs)  # For what a killed gunicorn leaves there.
        self.redis = self.service("redis", *servers.redis_command(self.redis_port))
        self.redis.start()

        folder, user = self.disk.folder / "postgres", servers.postgres_user()
        folder.mkdir()
        servers.make_cluster(folder)
        program = servers.postgres_programs() / "postgres"
        options = ["-h", "127.0.0.1", "-p", str(postgres_port), "-k", ""]
        self.postgres = self.service(
            "postgres", program, "-D", folder / "data", *options, user=user, cwd=folder
        )
        self.wait_for_postgres()
        self.populate()

        gunicorn = [sys.executable, "-m", "gunicorn", "--config", "python:reviewer.site.gunicorn"]
        self.web = self.service("web", *gunicorn, "--bind", f"127.0.0.1:{self.port}")
        worker = ["worker", "--no-schedule", "--nice=0"]  # Or it would yield to every other test.
        self.runner = self.service("worker", *self.claimdesk.program, *worker)
        self.scheduler = self.service("scheduler", *self.claimdesk.program, "scheduler")
        for service in (self.web, self.runner, self.scheduler):
            service.start()
        wait_until(lambda: is_listening(self.redis_port), PATIENCE)

    def wait_for_postgres(self):
        """Starts it as often as it stops, as a supervisor would."""

        def answers():
            if not self.postgres.is_running:
                self.postgres.start()
            try:
                return self.rows("SELECT 1")
            except psycopg.OperationalError:
                return False

        wait_until(answers, PATIENCE)

    def rows(self, query):
        if self.database:
            with suppress(psycopg.OperationalError):
                return self.database.execute(query).fetchall()
        self.database = psycopg.connect(self.database_url, autocommit=True)
        return self.database.execute(query).fetchall()


@contextmanager
def running(kind, logs, *, megabytes):
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="claimdesk-crashes-"))
        stack.callback(shutil.rmtree, folder)
        folder.chmod(0o755)  # PostgreSQL may run as another user.
        site = kind(logs, Disk(folder, megabytes))
        stack.callback(site.disk.remove)
        try:
            site.start()
            yield site
        finally:
            for service in reversed(site.services):
                service.kill()
