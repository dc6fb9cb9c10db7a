"""An uploaded file's bytes, and how long they and its report are kept."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from reviewer.intake.models import Import
from reviewer.jobs import outbox
from spans.files import StoredFile, delete_written_before

KEPT_FOR = timedelta(days=7)
SWEEP_EVERY = timedelta(hours=6)


def file_of(import_id: UUID) -> StoredFile:
    return StoredFile(f"imports/{import_id}")


def sweep_imports() -> None:
    """A job, which comes round again for as long as any import is kept."""
    cutoff = timezone.now() - KEPT_FOR
    for old in Import.objects.filter(uploaded_at__lt=cutoff):
        file_of(old.id).delete()
        old.delete()
    delete_written_before(cutoff, "imports")  # A crash can leave bytes with no row.
    if Import.objects.exists():
        schedule_sweep()


def schedule_sweep() -> None:
    outbox.enqueue_at(timezone.now() + SWEEP_EVERY, sweep_imports)
