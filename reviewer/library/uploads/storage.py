"""A staged file's bytes, kept apart from the library's originals, and for how long."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from reviewer.jobs import outbox
from reviewer.library.models import StagedFile
from spans.files import StoredFile, delete_written_before

KEPT_FOR = timedelta(days=7)
SWEEP_EVERY = timedelta(hours=6)


def file_of(file_id: UUID) -> StoredFile:
    return StoredFile(f"staged/{file_id}")


def file_of_lines(file_id: UUID) -> StoredFile:
    return StoredFile(f"staged/{file_id}.lines")


def remove_bytes(file_id: UUID) -> None:
    file_of(file_id).delete()
    file_of_lines(file_id).delete()


def sweep_abandoned() -> None:
    """A job, which comes round again for as long as anything is staged."""
    cutoff = timezone.now() - KEPT_FOR
    for file_id in StagedFile.objects.filter(staged_at__lt=cutoff).values_list("pk", flat=True):
        remove_bytes(file_id)
        StagedFile.objects.filter(pk=file_id).delete()
    delete_written_before(cutoff, "staged")  # A crash can leave bytes with no row.
    if StagedFile.objects.exists():
        schedule_sweep()


def schedule_sweep() -> None:
    outbox.enqueue_at(timezone.now() + SWEEP_EVERY, sweep_abandoned)
