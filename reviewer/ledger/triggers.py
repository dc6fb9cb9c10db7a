"""Triggers that refuse any change to a fact or an event, on both databases.

One change gets through: the blanking of a row's text, once a tombstone stands for it.
"""

import json

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Model

from reviewer.ledger import registry
from reviewer.ledger.hashing import SPENT
from reviewer.ledger.models import Event, Tombstone
from spans.facts import Fact

_REFUSAL = "Claimdesk facts cannot be changed"

_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION {{name}}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF {{allowed}} THEN RETURN NEW; END IF;
        RAISE integrity_constraint_violation USING MESSAGE = '{_REFUSAL}';
    END $$
"""
_OPERATIONS = {"postgresql": ["update", "delete", "truncate"], "sqlite": ["update", "delete"]}
_SAME = {"postgresql": "IS NOT DISTINCT FROM", "sqlite": "IS"}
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


@transaction.atomic
def install() -> None:
    """Runs after each migration, which may have added a column or, on SQLite, dropped triggers."""
    tables, absent = connection.introspection.table_names(), missing()
    with connection.cursor() as cursor:
        for name, (model, operation) in _triggers().items():
            if (table := model._meta.db_table) not in tables:
                continue
            allowed = _purging(model) if operation == "update" else None
            if connection.vendor == "sqlite":
                when = f"WHEN NOT ({allowed})" if allowed else ""
                body = f"{when} BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            else:
                function, each = (name, "ROW") if allowed else ("refuse_change", "STATEMENT")
                cursor.execute(_FUNCTION.format(name=function, allowed=allowed or "false"))
                body = f"FOR EACH {each} EXECUTE FUNCTION {function}()"
            if connection.vendor == "sqlite" or name in absent:  # PostgreSQL would lock the table.
                cursor.execute(_DROP[connection.vendor].format(name=name, table=table))
                cursor.execute(f"CREATE TRIGGER {name} BEFORE {operation} ON {table} {body}")


def remove() -> None:
    """For a database that is to be emptied. `install` puts them back."""
    with connection.cursor() as cursor:
        for name, (model, _) in _triggers().items():
            cursor.execute(_DROP[connection.vendor].format(name=name, table=model._meta.db_table))


def _triggers() -> dict[str, tuple[type[Model], str]]:
    models: list[type[Model]] = [Event, *fact_models()]
    return {
        f"{model._meta.db_table}_no_{operation}": (model, operation)
        for model in models
        for operation in _OPERATIONS[connection.vendor]
    }


def _purging(model: type[Model]) -> str | None:
    """The condition that an update is a purge's, for a table that a purge may touch."""
    same, tombstones = _SAME[connection.vendor], Tombstone._meta.db_table
    if model is Event:
        whose = "event = OLD.number"
        changes = {"salt": f"length(OLD.salt) < {SPENT} AND length(NEW.salt) = {SPENT}"}
    elif purgeable := registry.purgeables.get(model):
        whose, blanks = "id = OLD.id", purgeable.blanks.items()
        changes = {name: f'NEW."{name}" {same} {_literal(blank)}' for name, blank in blanks}
    else:
        return None
    columns = (changes.get(x) or f'NEW."{x}" {same} OLD."{x}"' for x in _columns_of(model))
    return " AND ".join([*columns, f"EXISTS (SELECT 1 FROM {tombstones} WHERE {whose})"])


def _columns_of(model: type[Model]) -> list[str]:
    """Those that its table has now, which are fewer while an older backup is restored."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT * FROM {model._meta.db_table} LIMIT 0")
        return [name for name, *_ in cursor.description]


def _literal(blank: object) -> str:
    text = blank if isinstance(blank, str) else json.dumps(blank)
    return "'{}'".format(text.replace("'", "''"))
