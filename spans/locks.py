"""Locks on things that are not rows."""

from enum import IntEnum

from django.db import connection

from spans.cursors import execute


class Lock(IntEnum):
    READERSHIPS = 1
    ORIGINALS = 2

    def hold(self, *, alone: bool = False) -> None:
        """Until the transaction ends. Any number may share it, unless one holds it alone."""
        if connection.vendor == "postgresql":  # SQLite has one writer at a time anyway.
            function = "pg_advisory_xact_lock" if alone else "pg_advisory_xact_lock_shared"
            execute(f"SELECT {function}(%s)", [self.value])
