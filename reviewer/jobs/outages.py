"""Telling a database or bucket that is away, or a full disk, from a mistake in the work."""

import errno
import sqlite3
from enum import StrEnum

from django.db import Error, InterfaceError, OperationalError

from spans.files import StorageUnavailable


class Outage(StrEnum):
    DATABASE = "DatabaseUnavailable"
    DISK = "DiskFull"
    STORAGE = "StorageUnavailable"


NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
SQLITE_AWAY = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
)
POSTGRES_DISK_FULL = "53100"
# A broken connection, a standby, too many connections, a shutdown or restart, a failing disk.
POSTGRES_AWAY = ("08", "25006", "53300", "57P0", "58030")


def outage_behind(error: BaseException | None) -> Outage | None:
    """Looks at what the error was raised from too, since tidying up after an outage may fail."""
    while error:
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            return Outage.DISK
        if isinstance(error, StorageUnavailable):
            return Outage.STORAGE
        if isinstance(error, Error) and (outage := _of_database(error)):
            return outage
        error = error.__cause__ or error.__context__
    return None


def _of_database(error: Error) -> Outage | None:
    original = error.__cause__
    if isinstance(original, sqlite3.Error):
        code = getattr(original, "sqlite_errorcode", 0) & 0xFF  # Without the extended part.
        if code == sqlite3.SQLITE_FULL:
            return Outage.DISK
        return Outage.DATABASE if code in SQLITE_AWAY else None
    if state := getattr(original, "sqlstate", None):
        if state == POSTGRES_DISK_FULL:
            return Outage.DISK
        return Outage.DATABASE if state.startswith(POSTGRES_AWAY) else None
    # The server said nothing at all.
    return Outage.DATABASE if isinstance(error, OperationalError | InterfaceError) else None
