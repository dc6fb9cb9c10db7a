"""Triggers that refuse any change to a fact or an event, on both databases."""

from django.apps import apps
from django.db import connection

from reviewer.ledger.models import Event
from spans.facts import Fact

_REFUSAL = "Claimdesk facts cannot be changed"

_REFUSE_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_REFUSAL}'; END $$
"""
_OPERATIONS = {"postgresql": ["update", "delete", "truncate"], "sqlite": ["update", "delete"]}
_BODY = {
    "postgresql": "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()",
    "sqlite": f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END",
}
_ACTIVE = {
    "postgresql": "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')",
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
}
_DROP = {
    "postgresql": "DROP TRIGGER IF EXISTS {name} ON {table}",
    "sqlite": "DROP TRIGGER IF EXISTS {name}",
}


def fact_models() -> list[type[Fact]]:
    return [model for model in apps.get_models() if issubclass(model, Fact)]


def missing() -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(_ACTIVE[connection.vendor])
        active = {name for (name,) in cursor.fetchall()}
    return [name for name in _triggers() if name not in active]


def install() -> None:
    """Runs after each migration, because SQLite drops a table's triggers when it rebuilds it."""
    triggers, tables = _triggers(), connection.introspection.table_names()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_REFUSE_FUNCTION)
        for name in missing():
            table, operation = triggers[name]
            if table in tables:
                body = _BODY[connection.vendor]
                cursor.execute(_DROP[connection.vendor].format(name=name, table=table))
                cursor.execute(f"CREATE TRIGGER {name} BEFORE {operation} ON {table} {body}")


def remove() -> None:
    """For emptying a test database. `install` puts them back."""
    with connection.cursor() as cursor:
        for name, (table, _) in _triggers().items():
            cursor.execute(_DROP[connection.vendor].format(name=name, table=table))


def _triggers() -> dict[str, tuple[str, str]]:
    tables = [Event._meta.db_table, *(model._meta.db_table for model in fact_models())]
    return {
        f"{table}_no_{operation}": (table, operation)
        for table in tables
        for operation in _OPERATIONS[connection.vendor]
    }
