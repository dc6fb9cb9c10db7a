"""Claimdesk as its users run it: real processes, on a data folder of their own."""

import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.servers import free_port, running, wait_until

CHECKOUT = Path(__file__).parents[2]


class Reply(NamedTuple):
    status: int
    text: str

    def json(self):
        return json.loads(self.text)


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self.log = process, port, log

    def links(self):
        return [word for word in self.log.read_text().split() if "/account/" in word]

    def get(self, address, token=None):
        return self._send("GET", address, token)

    def upload(self, token, key, content):
        file = SimpleUploadedFile(f"{key}.md", content.encode())
        body = encode_multipart(BOUNDARY, {"key": key, "groups": "everyone", "file": file})
        return self._send("POST", "/api/v1/documents", token, body)

    def has_read(self, token, key):
        return self.get(f"/api/v1/documents/{key}/versions/1", token).json()["status"] == "ready"

    def _send(self, method, address, token, body=None):
        url = urlsplit(address)
        assert url.port in (None, self.port), address
        headers = {"Content-Type": MULTIPART_CONTENT} if body else {}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=30)) as http:
            http.request(method, f"{url.path}?{url.query}", body, headers)
            response = http.getresponse()
            return Reply(response.status, response.read().decode())


class Installation:
    def __init__(self, folder, *, program=(sys.executable, CHECKOUT / "manage.py"), **variables):
        self.folder, self.program = folder, program
        self.data = Path(variables.setdefault("CLAIMDESK_DATA", str(folder / "data")))
        self.env = os.environ | {"DATABASE_URL": ""} | variables
        self.env.pop("DJANGO_SETTINGS_MODULE", None)

    @classmethod
    def on_test_database(cls, folder, **variables):
        server = urlsplit(os.environ["DATABASE_URL"]).netloc
        url = f"{'postgres' if server else 'sqlite'}://{server}/{connection.settings_dict['NAME']}"
        return cls(folder, CLAIMDESK_DATA=str(settings.DATA), DATABASE_URL=url, **variables)

    def start(self, *arguments, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [*self.program, *arguments]
        return running(command, env=self.env, cwd=self.folder, text=True, **streams)

    def run(self, *arguments):
        with self.start(*arguments) as process:
            output, errors = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def last_line(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()[-1]

    def failure(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 1
        assert len(result.stderr.splitlines()) == 1, result.stderr
        assert result.stderr.startswith("claimdesk: "), result.stderr
        return result.stderr

    @contextmanager
    def serving(self, command="serve"):
        port = free_port()
        log = self.folder / f"{port}.log"
        with (
            log.open("w") as file,
            self.start(command, "--port", str(port), stdout=file, stderr=file) as process,
        ):
            wait_until(lambda: process.poll() is not None or f":{port}" in log.read_text(), 120)
            assert process.poll() is None, log.read_text()
            server = Server(process, port, log)
            assert server.get("/healthz").status == 200  # By now, it has printed everything.
            yield server
