import pytest
from django.db import IntegrityError, connection, transaction

from reviewer.ledger import triggers
from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify

CHANGES = ["UPDATE {table} SET {pk} = {pk}", "DELETE FROM {table}"]
OWN_CHANGE = {
    "sqlite": "INSERT OR REPLACE INTO {table} SELECT * FROM {table}",
    "postgresql": "TRUNCATE {table} CASCADE",
}


def test_the_database_refuses_every_change_to_every_fact(history):
    connection.check_constraints()  # PostgreSQL will not truncate while checks are deferred.
    for model in [Event, *triggers.fact_models()]:
        assert model.objects.exists(), model
        for change in [*CHANGES, OWN_CHANGE[connection.vendor]]:
            with (
                pytest.raises(IntegrityError, match="cannot be changed"),
                transaction.atomic(),
                connection.cursor() as cursor,
            ):
                cursor.execute(change.format(table=model._meta.db_table, pk=model._meta.pk.column))
    assert verify().number > 0


def test_triggers_that_were_dropped_can_be_put_back(db):
    assert triggers.missing() == []
    triggers.remove()
    assert "spans_span_no_update" in triggers.missing()
    triggers.install()
    assert triggers.missing() == []


def test_the_tables_of_an_older_version_get_triggers_that_let_them_be_migrated(db):
    """As in the restore of an old backup. SQLite checks every trigger when any table is renamed."""
    triggers.remove()
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE review_decision DROP COLUMN note")
        triggers.install()
        cursor.execute("ALTER TABLE jobs_pulse RENAME TO jobs_renamed")
    assert triggers.missing() == []
