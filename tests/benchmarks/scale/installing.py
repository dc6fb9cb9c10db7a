"""A new installation: its size, and the time from its first start to its first page."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import servers
from tests.benchmarks.scale.results import Figure
from tests.benchmarks.scale.stage import PATIENCE
from tests.benchmarks.timing import Stopwatch

PROJECT = Path(__file__).parents[3]


def make_environment(folder, *requirements):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [folder / "bin/pip", "install", "--quiet", *requirements]
    subprocess.run(pip, check=True, env=os.environ | {"PYTHONPATH": ""})


def install(stage):
    with TemporaryDirectory() as name:
        folder, port = Path(name), servers.free_port()
        make_environment(folder / "venv", "--constraint", PROJECT / "constraints.txt", PROJECT)
        blocks = sum(path.lstat().st_blocks for path in (folder / "venv").rglob("*"))
        packages = len(list(folder.glob("venv/lib/*/site-packages/*.dist-info")))
        yield Figure("Install, on disk", blocks * 512 / 2**20, "MB", 250, f"{packages} packages")

        command = [folder / "venv/bin/claimdesk", "serve", f"--port={port}"]
        environment, began = {"CLAIMDESK_DATA": str(folder / "data")}, time.perf_counter()
        with servers.running(command, env=environment, cwd=folder, stdout=subprocess.DEVNULL):
            servers.wait_until(lambda: servers.is_listening(port), PATIENCE)
            assert "<form" in Stopwatch(port, {}).request("GET", "/account/sign-in/")
            seconds = time.perf_counter() - began
        yield Figure("First start to first page", seconds, "s", 5, "on SQLite")
