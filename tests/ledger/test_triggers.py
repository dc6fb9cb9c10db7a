import pytest
from django.apps import apps
from django.db import IntegrityError, connection, transaction

from reviewer.ledger import triggers
from reviewer.ledger.verification import verify

FACTS = {
    "spans": ["Version", "Extraction", "Content", "Page", "Span", "Voiding"],
    "answers": ["Answer", "Source", "Claim", "Citation"],
    "review": ["Decision", "Undo"],
    "ledger": ["Snapshot", "Event"],
}
CHANGES = ["UPDATE {table} SET {pk} = {pk}", "DELETE FROM {table}"]
OWN_CHANGE = {
    "sqlite": "INSERT OR REPLACE INTO {table} SELECT * FROM {table}",
    "postgresql": "TRUNCATE {table} CASCADE",
}


def test_the_database_refuses_every_change_to_every_fact(history):
    connection.check_constraints()  # PostgreSQL will not truncate while checks are deferred.
    named = {apps.get_model(app, name) for app, names in FACTS.items() for name in names}
    for model in named | set(triggers.fact_models()):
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
