"""Runs a parser in a process of its own, since a damaged file can crash it or never finish."""

import math
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from spans.extraction.result import Unreadable

Result = TypeVar("Result")

_OUT_OF_MEMORY = 12  # The child's exit status.
_CHILD = f"from {__name__} import _serve; _serve()"


class Limits(NamedTuple):
    seconds: float = 180
    memory: int = 2 * 1024**3


LIMITS = Limits()


def isolated(
    function: Callable[..., Result], *arguments: object, limits: Limits | None = None
) -> Result:
    """Call a module-level function in a new process. Its arguments and result must pickle.

    `Unreadable` is passed on, and raised for running out of time or memory and for a crash.
    """
    limits = limits or LIMITS
    # Not multiprocessing, which a Celery child may not use.
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", _CHILD, str(limits.seconds), str(limits.memory)],
            input=pickle.dumps((function, arguments)),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A traceback or a warning could quote the document.
            env=os.environ | {"PYTHONPATH": _import_path()},
            timeout=limits.seconds,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(f"Reading the file timed out after {limits.seconds:g} seconds.") from None
    except subprocess.CalledProcessError as failure:
        if failure.returncode == _OUT_OF_MEMORY:
            limit = f"{limits.memory // 1024**2:,} MB"
            raise Unreadable(f"The file needs more than {limit} of memory to read.") from None
        # Native code that is refused memory aborts, which looks like any other crash.
        raise Unreadable("The reader crashed: the file is corrupt or too complex.") from failure
    outcome = pickle.loads(child.stdout)
    if isinstance(outcome, Unreadable):
        raise outcome
    return cast(Result, outcome)


def _import_path() -> str:
    """Ours, less relative entries: the current directory may hold anything."""
    project = str(Path(__file__).resolve().parents[2])
    entries = [entry for entry in sys.path if Path(entry).is_absolute()]
    return os.pathsep.join([*entries, project])


def _serve() -> None:
    _impose(Limits(float(sys.argv[1]), int(sys.argv[2])))
    with os.fdopen(os.dup(1), "wb") as reply:
        os.dup2(2, 1)  # What a library prints must not get into the reply.
        try:
            reply.write(pickle.dumps(_outcome()))
        except MemoryError:
            os._exit(_OUT_OF_MEMORY)
    os._exit(0)  # An orderly shutdown would only free memory, slowly.


def _outcome() -> object:
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        return function(*arguments)
    except Unreadable as refusal:
        return refusal


def _impose(limits: Limits) -> None:
    """The limit on processor time still holds if the parent is killed."""
    if sys.platform != "win32":
        import resource

        for name, value in (
            (resource.RLIMIT_CPU, math.ceil(limits.seconds) + 1),
            (resource.RLIMIT_AS, limits.memory),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OSError):  # Already lower, or not offered by this system.
                resource.setrlimit(name, (value, value))
