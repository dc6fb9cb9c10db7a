"""An empty database gets its tables at once, and must not differ from one that was migrated."""

import re
import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from tests.site.installation import Installation

DEFINITIONS = "SELECT name, coalesce(sql, '') FROM sqlite_master"
ROWS = [
    "SELECT app, name FROM django_migrations",
    "SELECT name FROM spans_group",
    "SELECT hash FROM ledger_head",
]


def contents(file):
    """Columns and constraints in any order."""
    with closing(sqlite3.connect(file)) as database:
        found = {query: sorted(database.execute(query)) for query in ROWS}
        for name, sql in database.execute(DEFINITIONS):
            found[name] = sorted(re.split(r", | AND |[()]", sql))
    return found


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It makes its own databases")
def test_a_first_start_leaves_what_the_migrations_would(tmp_path):
    started, migrated = (Installation(tmp_path, CLAIMDESK_DATA=f"{tmp_path}/{x}") for x in "ab")
    started.last_line("verify")
    assert migrated.last_line("migrate").startswith("Applied")
    one, other = (contents(each.data / "claimdesk.sqlite3") for each in (started, migrated))
    assert one == other
