"""docker-compose.yml without Docker: its commands and variables, with loopback for its network."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import yaml

from tests import servers
from tests.site.installation import CHECKOUT, Installation, Server

FILE = CHECKOUT / "docker-compose.yml"


def read_compose(dotenv):
    def fill(match):
        name, operator, otherwise = match.groups()
        if not name:
            return "$"
        if operator == "?" and name not in dotenv:
            raise KeyError(name)
        return dotenv.get(name, otherwise)

    return yaml.safe_load(re.sub(r"\$\$|\$\{(\w+):([-?])([^}]*)\}", fill, FILE.read_text()))


def words(command):
    return shlex.split(command) if isinstance(command, str) else command


class Stack(ExitStack):
    """Each process has a data folder of its own, unless `shares_volume`."""

    def __init__(self, folder, dotenv, *, shares_volume=True):
        super().__init__()
        self.folder, self.dotenv, self.shares_volume = folder, dotenv, shares_volume
        self.file = read_compose(dotenv)
        self.web_port, self.redis_port = servers.free_port(), servers.free_port()
        self.logs = []

    def start_postgres(self):
        self.postgres = self.enter_context(ExitStack())
        self.database_url = self.postgres.enter_context(servers.postgres())
        options = [x.split("=") for x in self.command("postgres") if "=" in x]
        for name, value in options:  # Which shows that the server knows them.
            self.sql(f"ALTER SYSTEM SET {name} = '{value}'")
        self.sql("SELECT pg_reload_conf()")

    def sql(self, statement):
        with psycopg.connect(self.database_url, autocommit=True) as database:
            database.execute(statement)

    def start_redis(self):
        address = ["--bind", "127.0.0.1", "--port", str(self.redis_port)]
        command = [*self.command("redis"), *address]
        process = self.enter_context(servers.running(command, stdout=subprocess.DEVNULL))
        servers.wait_until(lambda: servers.is_listening(self.redis_port))
        return process

    def start(self, service, host="127.0.0.1"):
        log = self.folder / f"{service}-{len(self.logs)}.log"
        self.logs.append(log)
        file = self.enter_context(log.open("w"))
        command = self._on_loopback(self.command(service), host)
        started = self.container(service, program=()).start(*command, stdout=file, stderr=file)
        return Server(self.enter_context(started), self.web_port, log)

    def is_healthy(self, service, host="127.0.0.1"):
        _, *check = self.file["services"][service]["healthcheck"]["test"]
        container = self.container(service, program=())
        return container.run(*self._on_loopback(check, host)).returncode == 0

    def command(self, service):
        return words(self.file["services"][service]["command"])

    def container(self, service, program=("claimdesk",)):
        declared = self.file["services"][service]["environment"]
        variables = {name: str(x or self.dotenv.get(name, "")) for name, x in declared.items()}
        variables |= {
            "CLAIMDESK_DATA": str(
                self.folder / f"data{'' if self.shares_volume else len(self.logs)}"
            ),
            "DATABASE_URL": self.database_url,
            "REDIS_URL": f"redis://127.0.0.1:{self.redis_port}/0",
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(CHECKOUT),
            "PYTHONUNBUFFERED": "1",
            "PYTHONDONTWRITEBYTECODE": "",  # The image has it compiled.
        }
        return Installation(self.folder, program=program, **variables)

    def _on_loopback(self, command, host):
        return [re.sub(r"[\d.]+:8000", f"{host}:{self.web_port}", word) for word in command]


@contextmanager
def nginx(folder, site, port):
    """Runs one `server` block."""
    temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{name}_temp_path {folder}/{name};" for name in temporary)
    config = folder / f"nginx-{port}.conf"
    config.write_text(
        f"daemon off; master_process off; pid {folder}/{port}.pid; events {{}}"
        f"http {{ access_log off; {paths}\n{site}\n}}"
    )
    with servers.running(["nginx", "-e", "stderr", "-c", config]):
        servers.wait_until(lambda: servers.is_listening(port))
        yield
