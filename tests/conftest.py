import gc
import os
from pathlib import Path
from unittest import mock

import pytest
from django.core.cache import cache
from django.core.management.commands import migrate
from django.db import connection, connections
from hypothesis import HealthCheck, settings

from reviewer.ledger import triggers
from reviewer.site import schema
from tests import workspace
from tests.needs import need

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_collection_finish():
    gc.freeze()  # All that is loaded by now stays, so the collector need never look at it.


@pytest.fixture(autouse=True, scope="session")
def _create_tables_as_a_first_start_does():
    """Django would take the test database through each migration."""
    step_by_step = migrate.Command.handle

    def handle(self, *arguments, **options):
        if connection.introspection.table_names():
            return step_by_step(self, *arguments, **options)
        return schema.create_tables()

    with mock.patch.object(migrate.Command, "handle", handle):
        yield


@pytest.fixture(autouse=True, scope="session")
def _log_prepared_statements():
    """psycopg keeps no text of a statement that it has prepared, so Django would log None."""
    operations = type(connections["default"].ops)
    as_sent = operations.last_executed_query

    def with_fallback(self, cursor, sql, parameters):
        return as_sent(self, cursor, sql, parameters) or sql

    with mock.patch.object(operations, "last_executed_query", with_fallback):
        yield


@pytest.fixture(autouse=True)
def _leave_nothing_behind(request):
    """The triggers would refuse the flush that ends a transactional test. It puts them back."""
    marker = request.node.get_closest_marker("django_db")
    commits = {"transactional_db", "live_server"} & set(request.fixturenames) or (
        marker and marker.kwargs.get("transaction")
    )
    if commits:
        request.getfixturevalue("transactional_db")
    yield
    cache.clear()
    if commits:
        triggers.remove()


@pytest.fixture(scope="session")
def corpus():
    """Real policies and answers, which are other people's work and so are not in the project."""
    folder = os.environ.get("CLAIMDESK_CORPUS")
    if not folder:
        pytest.skip("CLAIMDESK_CORPUS is not set")
    need(Path(folder).is_dir(), f"CLAIMDESK_CORPUS is not a folder: {folder}")
    return Path(folder)


@pytest.fixture
def travel(db):
    return workspace.document("travel", workspace.TRAVEL)


@pytest.fixture
def helpdesk(travel):
    return workspace.assistant("helpdesk")


@pytest.fixture
def observed(travel):
    return workspace.assistant("observed", mode="observe")


@pytest.fixture
def reviewer(db):
    return workspace.person("reviewer", "reviewer")


@pytest.fixture
def teammate(db):
    return workspace.person("teammate", "reviewer")


@pytest.fixture
def lead(db):
    return workspace.person("lead", "lead")


@pytest.fixture
def stranger(db):
    """Has every role, but is not in the reviewing group."""
    return workspace.person("stranger", "lead", "admin", "auditor", groups=())
