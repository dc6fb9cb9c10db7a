"""The fenced blocks of a page of the manual, and a reader who tries them in order.

A shell block is run and must succeed. A JSON block is the reply to the shell block before it.
An HTML comment on the line above a block says what else to do with it: see `Reader.follow`.
"""

import json
import re
import socket
import subprocess
from contextlib import ExitStack
from typing import NamedTuple

from tests.servers import free_port, running, wait_until

BLOCK = re.compile(r"(?:^<!-- ([^\n]*) -->\n)?^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    line: int
    note: str
    language: str
    text: str


def blocks_in(page):
    """A comment under the page's title holds for each block that has none of its own."""
    for_all = re.match(r"# .*\n\n<!-- (.*) -->\n\n|", page)[1]
    for found in BLOCK.finditer(page):
        line = page.count("\n", 0, found.start()) + 1
        yield Block(line, found[1] or for_all or "", found[2], found[3])


def fits(shown, real):
    """An example may leave out fields, and writes … for text that varies."""
    match shown, real:
        case dict(), dict():
            return all(key in real and fits(value, real[key]) for key, value in shown.items())
        case list(), list():
            return len(shown) == len(real) and all(map(fits, shown, real))
        case str(), str():
            return bool(re.fullmatch(".*".join(map(re.escape, shown.split("…"))), real, re.DOTALL))
    return type(shown) is type(real) and shown == real


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Reader(ExitStack):
    """One terminal, whose variables, functions and servers last until it is closed."""

    def __init__(self, installation):
        super().__init__()
        self.folder, self.printed = installation.folder, ""
        self.ports = {"8000": free_port(), "9000": free_port()}
        self.servers = {port: self.enter_context(ExitStack()) for port in self.ports}
        python, manage = installation.program
        programs = self.folder / "bin"
        programs.mkdir()
        on_its_port = f'case $1 in serve|demo) set -- "$@" --port {self.ports["8000"]};; esac'
        for name, script in [
            ("python", f'exec "{python}" "$@"'),
            ("claimdesk", f'{on_its_port}\nexec python "{manage}" "$@"'),
        ]:
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        self.env = installation.env | {"PATH": f"{programs}:{installation.env['PATH']}"}

    def follow(self, block):
        text = re.sub(r"\b[89]000\b", lambda port: str(self.ports[port[0]]), block.text)
        match block.language, block.note.split():
            case _, ["not", "run:", _, *_]:
                pass
            case _, ["saved", "as", name]:
                (self.folder / name).write_text(text)
            case "sh", []:
                self.run(text)
            case "sh", ["exits", "with", status]:
                self.run(text, int(status))
            case "sh", ["serves", "on", "port", port]:
                self.serve(text, port)
            case "json", []:
                self.compare(text, self.printed)
            case "json", ["printed", "by", "port", port]:
                wait_until(lambda: "}\n" in self.log(port).read_text())
                self.compare(text, re.search(r"^\{.*", self.log(port).read_text(), re.MULTILINE)[0])
            case _:
                raise AssertionError("This block is neither run nor marked `not run: REASON`.")

    def run(self, script, status=0):
        script = f"trap 'env -0 > .variables' EXIT\n{script}"
        result = subprocess.run(**self.bash(script), capture_output=True, text=True, timeout=120)
        assert result.returncode == status, result.stdout + result.stderr
        variables = (self.folder / ".variables").read_text().split("\0")[:-1]
        self.env, self.printed = dict(each.split("=", 1) for each in variables), result.stdout

    def serve(self, command, port):
        log, server = self.log(port), self.servers[port]
        server.close()  # A reader would stop the one that has the port.
        file = server.enter_context(log.open("w"))
        bash = self.bash(f"exec env {command.rstrip().rstrip('&')}")
        process = server.enter_context(running(bash.pop("args"), stdout=file, stderr=file, **bash))
        wait_until(lambda: process.poll() is not None or is_listening(self.ports[port]), 120)
        assert process.poll() is None, log.read_text()
        if port == "8000":  # Once Claimdesk answers, it has printed the lines that a reader pastes.
            self.run(f"curl --fail http://127.0.0.1:{self.ports[port]}/healthz")
            self.run("\n".join(re.findall(r"export \w+=\S+", log.read_text())))

    def compare(self, shown, printed):
        assert fits(json.loads(shown), json.loads(printed)), printed

    def bash(self, script):
        """With -a, every variable and function is exported, and so reaches the next block."""
        arguments = ["bash", "--norc", "-aeuo", "pipefail", "-c", script]
        return {"args": arguments, "cwd": self.folder, "env": self.env}

    def log(self, port):
        return self.folder / f"{port}.log"
