"""Processes that can be frozen and killed, and a disk that can be filled. Linux only."""

import os
import resource
import signal
import subprocess
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.servers import wait_until


def state_of(pid):
    """Such as T for frozen. None once it has ended."""
    with suppress(OSError):
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
        return None if state in "ZX" else state
    return None


def children_of(pid):
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            children += map(int, listing.read_text().split())
    return children


def send(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def freeze(pid):
    """With all its descendants, which it returns after itself. Parents first, so none is missed."""
    send([pid], signal.SIGSTOP)
    wait_until(lambda: state_of(pid) in ("T", None), 120, every=0.005)
    return [pid, *(each for child in children_of(pid) for each in freeze(child))]


def thaw(pids):
    send(pids, signal.SIGCONT)


def wait_for_end(pids):
    wait_until(lambda: not any(map(state_of, pids)), 120)


def kill(pids):
    send(pids, signal.SIGKILL)
    wait_for_end(pids)


class Service:
    def __init__(self, command, *, log, **options):
        self.command, self.log, self.options = command, log, options
        self.process = None

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def start(self):
        assert not self.is_running
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)

    def freeze(self):
        assert self.is_running, self.log.read_text()
        return freeze(self.process.pid)

    def kill(self):
        """With all its descendants."""
        if self.is_running:
            kill(freeze(self.process.pid))
            self.process.wait()


class Disk:
    """A small file system in memory, where mounting one is permitted."""

    def __init__(self, folder, megabytes):
        self.folder = folder
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=755", "tmpfs", folder]
        self.is_mounted = subprocess.run(mount, capture_output=True).returncode == 0

    def remove(self):
        if self.is_mounted:
            subprocess.run(["umount", "--lazy", self.folder], check=True)

    @contextmanager
    def full(self):
        """Takes all the room, and goes on taking any that is freed."""
        ballast, is_over = self.folder / "ballast", threading.Event()

        def take_the_rest():
            with suppress(OSError), ballast.open("ab", buffering=0) as file:
                while file.write(bytes(2**20)):
                    pass

        def keep_it_full():
            while not is_over.wait(0.1):
                take_the_rest()

        take_the_rest()
        keeper = threading.Thread(target=keep_it_full)
        keeper.start()
        try:
            yield
        finally:
            is_over.set()
            keeper.join()
        ballast.unlink()


@contextmanager
def unable_to_write(pid):
    """The next best thing to a full disk: the kernel refuses this process every write to a file."""
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)
