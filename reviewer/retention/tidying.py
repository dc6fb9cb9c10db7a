"""What a purge leaves outside its own transaction: files, reports, and the database's scraps."""

from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from reviewer.answers.models import Purge
from reviewer.intake.models import Import
from reviewer.intake.sheets.storage import file_of
from reviewer.jobs import outbox
from reviewer.library.models import StagedFile
from reviewer.library.uploads.storage import remove_bytes
from spans import originals
from spans.bulk import give_way
from spans.locks import Lock
from spans.models import Version

SETTLING = timedelta(minutes=1)
PAGES_AT_ONCE = 500
CHECKPOINT_WAIT_MS = 500  # For readers to finish. Writers wait meanwhile.


def tidy_soon(*, after: timedelta = timedelta(0)) -> None:
    outbox.enqueue_at(timezone.now() + after, tidy)


def tidy() -> None:
    """A job, like the next."""
    _discard_imports()
    if not empty_log():
        tidy_soon(after=SETTLING)


def remove_original(*, digest: str) -> None:
    """Files are stored by their content, so another document may have the same one."""
    with transaction.atomic():
        Lock.ORIGINALS.hold(alone=True)
        if Version.objects.filter(sha256=digest).exists():
            return
        originals.delete(digest)
    discard_staged(StagedFile.objects.filter(sha256=digest))
    tidy_soon()


def discard_staged(files: QuerySet[StagedFile]) -> None:
    for file_id in files.values_list("pk", flat=True):
        remove_bytes(file_id)
        StagedFile.objects.filter(pk=file_id).delete()


def compact_search() -> None:
    """FTS5 keeps the terms of a deleted row until the segments that hold them are merged."""
    if connection.vendor != "sqlite":
        return
    pages = -PAGES_AT_ONCE  # A negative number begins a merge of every segment.
    with connection.cursor() as cursor:
        while True:
            before = connection.connection.total_changes
            cursor.execute(
                "INSERT INTO spans_fulltext (spans_fulltext, rank) VALUES ('merge', %s)", [pages]
            )
            if connection.connection.total_changes - before < 2:
                return
            pages = PAGES_AT_ONCE
            give_way()


def empty_log() -> bool:
    """SQLite's log holds pages as they once were. False while a reader still needs them."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return True
    with connection.cursor() as cursor:
        (usual_wait,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {CHECKPOINT_WAIT_MS}")
        try:
            is_busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")
    return not is_busy


def rewrite_database() -> None:
    """Leaves no scrap of an old row in its files. Everyone else waits, so no job does it."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM" if connection.vendor == "sqlite" else "VACUUM (FULL, ANALYZE)")


def _discard_imports() -> None:
    """No answer knows its file, so this takes each that a purged answer may have come from."""
    purges = Purge.objects.filter(
        answer__assistant=OuterRef("assistant"), answer__received_at__gte=OuterRef("uploaded_at")
    )
    imports = Import.objects.filter(Exists(purges))
    for upload in imports.exclude(status=Import.Status.RUNNING):
        file_of(upload.id).delete()
        upload.delete()
