"""Keeping the database in step with this version of the code."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version

from django.conf import settings
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from reviewer.refusals import Conflict
from reviewer.site import home

Migration = tuple[str, str]  # Its app and name.

_ADVISORY_LOCK = int.from_bytes(b"claimdsk")


def prepare_database() -> None:
    """Before any command."""
    with _alone():
        if not _pending():
            return
        if connection.introspection.table_names():
            call_command("migrate", verbosity=0)
        else:
            create_tables()


def create_tables() -> None:
    """Gives an empty database the tables that the migrations end with, all or none.

    Taking them step by step is several times slower, as each step builds the models again.
    """
    loader, recorder = migrations(), MigrationRecorder(connection)
    with connection.constraint_checks_disabled(), transaction.atomic():
        with connection.schema_editor() as editor:
            editor.create_model(recorder.Migration)
            for model in loader.project_state().apps.get_models():
                if model._meta.can_migrate(connection):
                    editor.create_model(model)
        for app, name in loader.graph.nodes:
            recorder.record_applied(app, name)
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def upgrade_database() -> str:
    """`claimdesk migrate`, which shows each step as it goes and returns the outcome."""
    with _alone():
        count = len(_pending())
        call_command("migrate", verbosity=1 if count else 0)
    done = f"Applied {count} migration{'s' * (count > 1)}" if count else "Nothing to apply"
    return f"{done}. The database is ready for Claimdesk {version('claimdesk')}."


def is_current() -> bool:
    from reviewer.ledger import triggers  # It needs the models, which load after this module.

    return not _pending() and not triggers.missing()


def applied_migrations() -> set[Migration]:
    """Refuses a database that is ahead of the code."""
    loader = migrations()
    applied = set(MigrationRecorder(connection).applied_migrations())
    ours = {(app, name) for app, name in applied if app in loader.migrated_apps}
    replaced = {old for squashed in loader.replacements.values() for old in squashed.replaces}
    if unknown := ours - set(loader.disk_migrations) - replaced:
        raise Conflict(
            f"A newer Claimdesk has upgraded this database ({'.'.join(min(unknown))}). "
            "Install that version, or restore a backup from before the upgrade."
        )
    return applied & set(loader.graph.nodes)


@cache
def migrations() -> MigrationLoader:
    """Those that this version has, whatever the database holds."""
    return MigrationLoader(None)


def _pending() -> set[Migration]:
    return set(migrations().graph.nodes) - applied_migrations()


@contextmanager
def _alone() -> Iterator[None]:
    """Processes may start at the same moment, on machines that share only the database."""
    if connection.vendor != "postgresql":
        with home.setup_lock(settings.DATA):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
    try:
        yield
    finally:
        connection.close()  # Which releases it, whatever state a failure left.
