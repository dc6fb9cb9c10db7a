"""A backup is of one moment, and restores whole on either database."""

import errno
import json
import re
import shutil
import threading
from io import BytesIO, StringIO
from itertools import count
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from reviewer.accounts.models import Person
from reviewer.ledger.models import Head
from reviewer.refusals import Conflict, Invalid
from reviewer.site import home
from reviewer.site.backups import archive
from reviewer.site.backups.restoring import restore
from reviewer.site.backups.writing import write_backup
from spans import originals
from spans.models import Group
from tests import servers
from tests.ledger.tampering import undone_afterwards
from tests.needs import need
from tests.site.installation import Installation
from tests.workspace import claim

AWKWARD = 'A tab\t, a "quote", \\N, a line\r\nbreak, 😀 and \u2028 are kept.'


def backup_bytes(progress=lambda size: None):
    out = BytesIO()
    write_backup(out, progress)
    return out.getvalue()


def contents(source):
    """Rows in any order, and JSON's keys too."""
    with ZipFile(source) as backup:
        found = {name: backup.read(name) for name in backup.namelist() if "/" in name}
    for name in (name for name in found if name.startswith("tables/")):
        rows = map(json.loads, found[name].split(b"\n")[:-1])
        found[name] = sorted(json.dumps(row, sort_keys=True) for row in rows)
    return found


def rewritten(data, change):
    out = BytesIO()
    with ZipFile(BytesIO(data)) as old, ZipFile(out, "w") as new:
        manifest = json.loads(old.read("manifest.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "manifest.json" else old.read(name))
    return out.getvalue()


def test_every_stored_folder_is_backed_up_unless_it_is_disposable():
    """Read from the source, so that a new folder fails this before anything fills it."""
    root = Path(__file__).parents[2]
    files = {x for part in ("spans", "reviewer", "evalset") for x in (root / part).rglob("*.py")}
    of_any_folder = {root / "spans/files.py", root / "reviewer/site/backups/restoring.py"}
    source = "".join(file.read_text() for file in files - of_any_folder)
    named = set(re.findall(r'StoredFile\(f?"?([^/"()]*)', source))
    assert named - {"{originals.pictures_folder", "probe"} == set(archive.FOLDERS)


def test_a_running_installation_moves_to_postgresql_and_back(
    transactional_db, history, helpdesk, tmp_path
):
    need(servers.postgres_programs(), "PostgreSQL is not installed")
    helpdesk.submit(claim(AWKWARD))
    heads, calls = [], count()

    def submit():
        helpdesk.submit()
        heads.append(Head.objects.get().hash)
        connection.close()

    def write_meanwhile(size):
        if next(calls) % 10 == 0:
            writer = threading.Thread(target=submit)
            writer.start()
            writer.join()

    (tmp_path / "first.zip").write_bytes(backup_bytes(write_meanwhile))
    with servers.postgres() as url:
        moved = Installation(tmp_path, CLAIMDESK_DATA=str(tmp_path / "moved"), DATABASE_URL=url)
        head = moved.last_line("restore", "first.zip")
        assert head in heads[:-2]
        assert moved.last_line("backup", "second.zip") == head
        moved.last_line("user", "add", "Ada", "--role", "lead")  # Ids go on from the last.
    assert contents(tmp_path / "second.zip") == contents(tmp_path / "first.zip")
    assert (tmp_path / "second.zip").stat().st_mode & 0o077 == 0

    back = Installation(tmp_path, CLAIMDESK_DATA=str(tmp_path / "back"))
    assert back.last_line("restore", "second.zip") == head
    with ZipFile(tmp_path / "first.zip") as first:
        assert (back.data / "secret-key").read_bytes() == first.read("secret-key")
    assert "never overwrites" in back.failure("backup", "first.zip")


def test_a_backup_from_before_a_migration_is_migrated(transactional_db, sent, lead, tmp_path):
    token = lead.token
    stray = originals.store(b"Purged after the files were copied, and before the tables were.")
    with undone_afterwards():
        MigrationRecorder(connection).record_unapplied("evalset", "0001_initial")
        (tmp_path / "old.zip").write_bytes(backup_bytes())
    assert not [name for name in contents(tmp_path / "old.zip") if "evalset" in name]

    upgraded = Installation(tmp_path, CLAIMDESK_DATA=str(tmp_path / "upgraded"))
    assert upgraded.last_line("restore", "old.zip") == Head.objects.get().hash
    assert not list(upgraded.data.rglob(stray))
    with upgraded.serving() as server:
        assert server.get("/api/v1/search?q=receipts", token).json()["results"]
        assert len(server.get("/api/v1/cases/export", token).text.splitlines()) == 1


def test_a_backup_of_the_wrong_folder_does_not_pass_for_a_good_one(sent, tmp_path):
    assert "nothing to back up" in Installation(tmp_path).failure("backup", "empty.zip")
    assert not (tmp_path / "empty.zip").exists()

    shutil.rmtree(tmp_path / "originals")
    with pytest.raises(CommandError, match="lacks 1 original file,"):
        call_command("backup", str(tmp_path / "rows.zip"), stdout=StringIO())
    assert "tables/answers_answer.jsonl" in contents(tmp_path / "rows.zip")


def test_a_restore_that_cannot_keep_the_key_can_be_run_again(transactional_db, monkeypatch):
    def full(folder, key):
        raise OSError(errno.ENOSPC, "No space left on device")

    backup = rewritten(backup_bytes(), lambda manifest: manifest.update(key_check="other"))
    Group.objects.create(name="untouched")
    monkeypatch.setattr(home, "replace_secret_key", full)
    with pytest.raises(OSError, match="No space"):
        restore(BytesIO(backup))
    assert Group.objects.filter(name="untouched").exists()


def test_a_restore_never_overwrites(sent):
    with pytest.raises(Conflict, match="in use"):
        restore(BytesIO(backup_bytes()))


@pytest.mark.parametrize(
    ("change", "refusal", "cause"),
    [
        (lambda x: x["migrations"].append(["spans", "9999_later"]), Invalid, "newer Claimdesk"),
        (lambda x: x["tables"]["spans_group"].update(rows=9), Invalid, "not a whole"),
        (lambda x: x.pop("head"), Invalid, "not a whole"),
        (lambda x: x.update(key_check="other", needs_key=True), Conflict, "--other-key"),
    ],
)
def test_a_backup_that_cannot_be_restored_changes_nothing(
    transactional_db, settings, change, refusal, cause
):
    settings.KEY_IS_GENERATED = False
    before = backup_bytes()
    with pytest.raises(refusal, match=cause):
        restore(BytesIO(rewritten(before, change)))
    assert contents(BytesIO(backup_bytes())) == contents(BytesIO(before))


def test_a_file_that_is_not_there_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"There is no file .*nightly"):
        call_command("restore", tmp_path / "nightly.zip")


def test_a_truncated_or_foreign_file_is_refused(db):
    for data in (b"", b"SQLite format 3\0", backup_bytes()[:-100]):
        with pytest.raises(Invalid, match="not a whole"):
            restore(BytesIO(data))
    assert not Person.objects.exists()
