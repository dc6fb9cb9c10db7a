"""An uploaded file's bytes, and how long they and its report are kept."""

from datetime import timedelta
from pathlib import Path
from uuid import UUID

from django.utils import timezone

from reviewer.intake.models import Import
from reviewer.jobs import outbox
from spans.files import path_in_data

KEPT_FOR = timedelta(days=7)
SWEEP_EVERY = timedelta(hours=6)


def path_of(import_id: UUID) -> Path:
    return path_in_data("imports", str(import_id))


def sweep_imports() -> None:
    """A job, which comes round again for as long as any import is kept."""
    cutoff = timezone.now() - KEPT_FOR
    for old in Import.objects.filter(uploaded_at__lt=cutoff):
        path_of(old.id).unlink(missing_ok=True)
        old.delete()
    for path in path_in_data("imports").glob("*"):  # A crash can leave bytes with no row.
        if path.stat().st_mtime < cutoff.timestamp():
            path.unlink(missing_ok=True)
    if Import.objects.exists():
        schedule_sweep()


def schedule_sweep() -> None:
    outbox.enqueue_at(timezone.now() + SWEEP_EVERY, sweep_imports)
