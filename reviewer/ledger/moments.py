"""Long reads that must agree with one head of the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

# Every cursor is read to its end, and a batch must never be found by scanning a whole table.
_PLANNING = """
    SET LOCAL cursor_tuple_fraction = 1; SET LOCAL random_page_cost = 1
"""


@contextmanager
def one_moment() -> Iterator[None]:
    """Reads one snapshot of the database, without holding up those who write meanwhile."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute(_PLANNING)
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
