"""A PostgreSQL server whose files outlast it."""

import os
import shutil
import stat
import subprocess
from contextlib import contextmanager

from tests.servers import free_port, postgres_programs


@contextmanager
def cluster(folder):
    """Yields the address of the database in `folder`, made if need be, with default settings."""
    programs, port = postgres_programs(), free_port()
    folder.mkdir(parents=True, exist_ok=True)
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    if user:
        shutil.chown(folder, user)
        folder.parent.chmod(folder.parent.stat().st_mode | stat.S_IXGRP | stat.S_IXOTH)

    def run(program, *arguments):
        command = [programs / program, "-D", folder / "data", *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    if not (folder / "data").exists():
        run("initdb", "--username=claimdesk", "--auth=trust", "--encoding=UTF8", "--no-sync")
    run("pg_ctl", "start", "--log=log", f"--options=-h 127.0.0.1 -p {port} -k ''")
    try:
        yield f"postgres://claimdesk@127.0.0.1:{port}/postgres"
    finally:
        run("pg_ctl", "stop", "--mode=fast")
