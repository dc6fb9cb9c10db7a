"""A staged file's bytes, kept apart from the library's originals, and for how long."""

from datetime import timedelta
from pathlib import Path
from uuid import UUID

from django.utils import timezone

from reviewer.jobs import outbox
from reviewer.library.models import StagedFile
from spans.files import path_in_data

KEPT_FOR = timedelta(days=7)
SWEEP_EVERY = timedelta(hours=6)


def path_of(file_id: UUID) -> Path:
    return path_in_data("staged", str(file_id))


def path_of_lines(file_id: UUID) -> Path:
    return path_of(file_id).with_suffix(".lines")


def remove_bytes(file_id: UUID) -> None:
    path_of(file_id).unlink(missing_ok=True)
    path_of_lines(file_id).unlink(missing_ok=True)


def sweep_abandoned() -> None:
    """A job, which comes round again for as long as anything is staged."""
    cutoff = timezone.now() - KEPT_FOR
    for file_id in StagedFile.objects.filter(staged_at__lt=cutoff).values_list("pk", flat=True):
        remove_bytes(file_id)
        StagedFile.objects.filter(pk=file_id).delete()
    for path in path_in_data("staged").glob("*"):  # A crash can leave bytes with no row.
        if path.stat().st_mtime < cutoff.timestamp():
            path.unlink(missing_ok=True)
    if StagedFile.objects.exists():
        schedule_sweep()


def schedule_sweep() -> None:
    outbox.enqueue_at(timezone.now() + SWEEP_EVERY, sweep_abandoned)
