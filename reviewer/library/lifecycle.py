"""What a librarian can do to a document besides adding versions. None of it deletes anything."""

import re
from datetime import date

from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.ledger import chain
from reviewer.ledger.snapshots import record_settings
from reviewer.library.access import Purged, access_document, access_version, is_purged
from reviewer.library.actions import valid_title
from reviewer.library.audit import VERSION_VOIDED
from reviewer.library.changes import timeline_changed
from reviewer.refusals import Invalid
from spans.models import Document, Version, Voiding

LONGEST_REASON = 2000

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f]")  # But not line breaks and tabs.


@transaction.atomic
def rename_document(*, actor: Actor, key: str, title: str) -> Document:
    """Citations name the key, which never changes, so no answer is affected."""
    require(actor, Permission.MANAGE_SOURCES)
    document = access_document(actor, key, lock=True)
    if not (title := valid_title(" ".join(title.split()))):
        raise Invalid("A title cannot be blank.")
    if title != document.title:
        document.title = title
        document.save(update_fields=["title"])
        record_settings(actor, document)
    return document


@transaction.atomic
def set_withdrawn(*, actor: Actor, key: str, withdrawn: bool) -> Document:
    """While it is withdrawn no version is in force, so nothing that cites it is releasable."""
    require(actor, Permission.MANAGE_SOURCES)
    document = access_document(actor, key, lock=True)
    if withdrawn != (document.withdrawn_at is not None):
        if is_purged(document):
            raise Purged
        now = timezone.now()
        if document.withdrawn_at:
            document.past_withdrawals.append([document.withdrawn_at.isoformat(), now.isoformat()])
        document.withdrawn_at = now if withdrawn else None
        document.save(update_fields=["withdrawn_at", "past_withdrawals"])
        timeline_changed(document)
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
    """For good. Voiding it again changes nothing, not even the reason."""
    require(actor, Permission.MANAGE_SOURCES)
    document = access_document(actor, key, lock=True)
    version = access_version(actor, key, number)
    if not 0 < len(reason.strip()) <= LONGEST_REASON or _CONTROL.search(reason):
        raise Invalid(f"Say why this version is a mistake, in up to {LONGEST_REASON} characters.")
    if not version.is_void:
        voiding = Voiding.objects.create(
            version=version, voided_at=timezone.now(), reason=reason.strip()
        )
        timeline_changed(document)
        chain.record(actor, VERSION_VOIDED, {version.id: [voiding]})
    return version
