"""Filling an empty installation from a backup, on either database."""

import zlib
from collections.abc import Callable, Iterator
from datetime import date, datetime
from pathlib import PurePosixPath
from typing import IO, Any
from uuid import UUID
from zipfile import BadZipFile, ZipFile

import orjson
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from pydantic import ValidationError

from reviewer.ledger import triggers
from reviewer.ledger.models import Head
from reviewer.refusals import Conflict, Invalid
from reviewer.site import home
from reviewer.site.backups import archive
from reviewer.site.backups.archive import Manifest, Progress, Table, Tables
from spans import bulk, fulltext
from spans.cursors import stored_type
from spans.files import StoredFile

_PARSERS: dict[str, Callable[[str], object]] = {
    "UUIDField": UUID,
    "DateField": date.fromisoformat,
    "DateTimeField": datetime.fromisoformat,
}
_DAMAGE = (BadZipFile, EOFError, KeyError, ValidationError, orjson.JSONDecodeError, zlib.error)


def restore(
    source: IO[bytes], *, other_key: bool = False, progress: Progress = lambda rows: None
) -> Manifest:
    """All of its rows or none. `other_key` accepts the loss of what the old key protected."""
    try:
        with ZipFile(source) as backup:
            manifest = Manifest.model_validate_json(backup.read(archive.MANIFEST))
            _require_empty()
            key = _key_to_adopt(backup, manifest, other_key=other_key)
            models = _migrate_to(manifest)
            with transaction.atomic():  # Once there are rows, it cannot be run again.
                _load_tables(backup, manifest, models, progress)
                _store_files(backup, models)
                if key:
                    home.replace_secret_key(settings.DATA, key)
    except _DAMAGE as error:
        raise Invalid("This is not a whole Claimdesk backup. Nothing was restored.") from error
    call_command("migrate", verbosity=0)
    if connection.vendor == "postgresql":
        _execute(["ANALYZE"])
    return manifest


def _require_empty() -> None:
    if archive.is_in_use():
        raise Conflict(
            "This installation is in use, and a restore never overwrites. Point CLAIMDESK_DATA, "
            "and DATABASE_URL if it is set, at empty ones."
        )


def _key_to_adopt(backup: ZipFile, manifest: Manifest, *, other_key: bool) -> str | None:
    if manifest.key_check == archive.key_check():
        return None
    has_key = archive.SECRET_KEY in backup.namelist()
    if has_key and settings.KEY_IS_GENERATED:
        return backup.read(archive.SECRET_KEY).decode()
    if manifest.needs_key and not other_key:
        where = f"in the backup, as `{archive.SECRET_KEY}`" if has_key else "not in the backup"
        raise Conflict(
            "Authenticator apps and webhook secrets need the key under which the backup was made. "
            f"Set CLAIMDESK_SECRET_KEY to it (it is {where}), or give them up with --other-key."
        )
    return None


def _migrate_to(manifest: Manifest) -> Tables:
    """An older backup is loaded into the tables of its day, which are then migrated as usual."""
    executor, wanted = MigrationExecutor(connection), set(manifest.migrations)
    graph = executor.loader.graph
    if not wanted <= set(graph.nodes):
        raise Invalid(f"A newer Claimdesk, {manifest.version}, made this backup. Upgrade first.")
    latest = dict(sorted(wanted))
    migrated = archive.own_apps() & executor.loader.migrated_apps
    targets = [(app, latest.get(app)) for app in sorted(migrated)]
    if executor.migration_plan(targets):
        triggers.remove()  # SQLite will not drop a column that a trigger names.
        executor.migrate(targets)
    fulltext.install_index()
    return archive.tables_after(manifest.migrations)


def _store_files(backup: ZipFile, models: Tables) -> None:
    """Only those with a row. One without may have been purged while the backup was made."""
    for folder in archive.FOLDERS:
        wanted = archive.files_named(models, folder)
        for name in (x for x in backup.namelist() if x.startswith(f"{archive.FILES}{folder}/")):
            path = PurePosixPath(name.removeprefix(archive.FILES))
            if path.stem in wanted and ".." not in path.parts:
                StoredFile(str(path)).write(backup.read(name))


def _load_tables(backup: ZipFile, manifest: Manifest, models: Tables, progress: Progress) -> None:
    list(Head.objects.select_for_update())  # Whoever has added something since would lose it.
    _require_empty()
    triggers.remove()
    _execute(connection.ops.sql_flush(no_style(), list(models), allow_cascade=True))
    triggers.install()
    for name, model in models.items():
        table = manifest.tables[name]
        fields = [model._meta.get_field(column) for column in table.columns]
        with backup.open(archive.entry_of(name)) as lines:
            bulk.insert_values(model, fields, _rows(lines, fields, table, progress))
    _execute(connection.ops.sequence_reset_sql(no_style(), list(models.values())))


def _rows(
    lines: IO[bytes], fields: list[Any], table: Table, progress: Progress
) -> Iterator[list[Any]]:
    parsers = [(at, _PARSERS[x]) for at, x in enumerate(map(stored_type, fields)) if x in _PARSERS]
    count = 0
    for count, line in enumerate(lines, 1):
        row = orjson.loads(line)
        for at, parse in parsers:
            if row[at] is not None:
                row[at] = parse(row[at])
        yield row
        if count % 1000 == 0:
            progress(1000)
    if count != table.rows:
        raise EOFError
    progress(count % 1000)


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
