"""Telling the apps above that a document changed, so that they can start a job."""

from collections.abc import Iterable

from django.dispatch import Signal

from spans.models import Document, Version
from spans.search.entries import follow_timeline

# Both are sent inside the transaction of the change.
version_added = Signal()  # With `version`, which has not been read yet.
document_changed = Signal()  # With `document`, and the versions that became `citable`.


def timeline_changed(document: Document) -> None:
    follow_timeline(document)
    tell_of_change(document)


def tell_of_change(document: Document, *, citable: Iterable[Version] = ()) -> None:
    document_changed.send(Document, document=document, citable=citable)
