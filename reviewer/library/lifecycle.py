"""What a librarian can do to a document besides adding versions. None of it deletes anything."""

from datetime import date

from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.ledger import chain
from reviewer.ledger.snapshots import record_settings
from reviewer.library.access import access_document, access_version
from reviewer.library.audit import VERSION_VOIDED
from reviewer.refusals import Invalid
from spans.models import Document, Version, Voiding
from spans.search.entries import follow_timeline


@transaction.atomic
def set_withdrawn(*, actor: Actor, key: str, withdrawn: bool) -> Document:
    """While it is withdrawn no version is in force, so nothing that cites it is releasable."""
    require(actor, Permission.MANAGE_SOURCES)
    document = access_document(actor, key, lock=True)
    if withdrawn != (document.withdrawn_at is not None):
        document.withdrawn_at = timezone.now() if withdrawn else None
        document.save(update_fields=["withdrawn_at"])
        follow_timeline(document)
        record_settings(actor, document)
    return document


@transaction.atomic
def set_review_by(*, actor: Actor, key: str, day: date | None) -> Document:
    require(actor, Permission.MANAGE_SOURCES)
    document = access_document(actor, key, lock=True)
    if day != document.review_by:
        document.review_by = day
        document.save(update_fields=["review_by"])
        record_settings(actor, document)
    return document


@transaction.atomic
def void_version(*, actor: Actor, key: str, number: int, reason: str) -> Version:
    require(actor, Permission.MANAGE_SOURCES)
    document = access_document(actor, key, lock=True)
    version = access_version(actor, key, number)
    if not reason.strip():
        raise Invalid("Say why this version is a mistake.")
    if not version.is_void:
        voiding = Voiding.objects.create(
            version=version, voided_at=timezone.now(), reason=reason.strip()
        )
        follow_timeline(document)
        chain.record(actor, VERSION_VOIDED, {version.id: [voiding]})
    return version
