"""Throwaway servers on free loopback ports.

`python -m tests.servers COMMAND…` runs a command with the test suite pointed at PostgreSQL.
"""

import os
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=30, *, every=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} seconds"
        time.sleep(every)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def postgres_programs():
    on_path = shutil.which("initdb")
    in_debian = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    return Path(on_path).parent if on_path else in_debian


def postgres_user():
    return "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.


def _run_postgres(folder, program, *arguments):
    command = [postgres_programs() / program, "-D", f"{folder}/data", *arguments]
    subprocess.run(command, user=postgres_user(), cwd=folder, check=True, stdout=subprocess.DEVNULL)


def make_cluster(folder):
    if user := postgres_user():
        shutil.chown(folder, user)
    options = ["--username=claimdesk", "--auth=trust", "--encoding=UTF8", "--no-sync"]
    _run_postgres(folder, "initdb", *options)


@contextmanager
def _serving(folder, *, options="", stop):
    port = free_port()
    options = f"--options=-h 127.0.0.1 -p {port} -k '' {options}"
    _run_postgres(folder, "pg_ctl", "start", "--log=log", options)
    try:
        yield f"postgres://claimdesk@127.0.0.1:{port}/postgres"
    finally:
        _run_postgres(folder, "pg_ctl", "stop", f"--mode={stop}")


@contextmanager
def postgres():
    """Yields the address of an empty database, on a server that never waits for the disk."""
    with tempfile.TemporaryDirectory(prefix="claimdesk-postgres-") as folder:
        make_cluster(folder)
        with _serving(folder, options="-c fsync=off", stop="immediate") as url:
            yield url


def lasting_postgres(folder):
    """The same with default settings, for the database in `folder`, which is made if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    if postgres_user():
        folder.parent.chmod(folder.parent.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)
    if not (folder / "data").exists():
        make_cluster(folder)
    return _serving(folder, stop="fast")


def redis_command(port):
    return ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]


@contextmanager
def redis(port=None):
    port = port or free_port()
    with running(redis_command(port), stdout=subprocess.DEVNULL):
        wait_until(lambda: is_listening(port))
        yield f"redis://127.0.0.1:{port}/0"


if __name__ == "__main__":
    with postgres() as url:
        code = subprocess.call(sys.argv[1:], env=os.environ | {"CLAIMDESK_TEST_DATABASE_URL": url})
    sys.exit(code)
