"""Backing up one moment of a running installation, without holding anyone up."""

import shutil
from contextlib import suppress
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.conf import settings
from django.db.models import Model
from django.utils import timezone

from reviewer.accounts.models import Person
from reviewer.jobs.models import Webhook
from reviewer.ledger import registry
from reviewer.ledger.models import Head
from reviewer.ledger.moments import one_moment
from reviewer.ledger.rows import plain_rows
from reviewer.site import home, schema
from reviewer.site.backups import archive
from reviewer.site.backups.archive import Manifest, Progress, Table
from spans.files import files_in

BLOCK = 2**20


def write_backup(out: IO[bytes], progress: Progress = lambda size: None) -> Manifest:
    labels = archive.own_apps()
    migrations = tuple(sorted(each for each in schema.applied_migrations() if each[0] in labels))
    tables = archive.tables_after(migrations)
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as backup:
        # A file is stored before its row and deleted after it, so look on both sides of the moment.
        _add_files(backup, progress)
        with one_moment():
            head = Head.objects.values_list("hash", flat=True).get()
            _add_files(backup, progress)
            copied = {PurePosixPath(name).name for name in backup.namelist()}
            manifest = Manifest(
                version=version("claimdesk"),
                made_at=timezone.now(),
                head=head,
                migrations=migrations,
                tables={name: _add_table(backup, x, progress) for name, x in tables.items()},
                key_check=archive.key_check(),
                needs_key=Person.objects.exclude(authenticator="").exists()
                or Webhook.objects.exists(),
                missing_originals=len(archive.files_named(tables, "originals") - copied),
            )
        if settings.KEY_IS_GENERATED:
            backup.writestr(archive.SECRET_KEY, home.secret_key(settings.DATA))
        backup.writestr(archive.MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def _add_files(backup: ZipFile, progress: Progress) -> None:
    added = set(backup.namelist())
    for file in (each for folder in archive.FOLDERS for each in files_in(folder)):
        if (name := archive.FILES + file.name) not in added:
            with suppress(FileNotFoundError), file.open() as data, backup.open(name, "w") as entry:
                shutil.copyfileobj(data, entry)
                progress(data.tell())


def _add_table(backup: ZipFile, model: type[Model], progress: Progress) -> Table:
    table = Table(columns=[field.attname for field in model._meta.fields], rows=0)
    covers = (each for action in registry.actions.values() for each in action.covers)
    bulky = any(each.bulky and each.model._meta.label == model._meta.label for each in covers)
    with backup.open(archive.entry_of(model._meta.db_table), "w", force_zip64=True) as entry:
        lines, rows = bytearray(), 0
        for row in plain_rows(model._default_manager.order_by(), table.columns, bulky=bulky):
            lines += orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
            rows += 1
            if len(lines) > BLOCK:
                progress(entry.write(lines))
                lines.clear()
        progress(entry.write(lines))
    table.rows = rows
    return table
