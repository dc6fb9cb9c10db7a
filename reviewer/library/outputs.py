"""A document as the API gives it."""

from datetime import date, datetime

from django.utils import timezone
from pydantic import BaseModel

from reviewer.accounts.actors import Actor
from reviewer.accounts.models import Assistant
from reviewer.library.access import access_timeline
from reviewer.library.history import Record, failure_of, load_history
from reviewer.library.listing import Shelved
from spans.models import VersionStatus
from spans.timeline import Standing


class DocumentOut(BaseModel):
    key: str
    title: str
    groups: list[str]
    versions: int
    version_in_force: int | None
    changes_on: datetime | None
    review_by: date | None
    withdrawn_at: datetime | None


class RecordOut(BaseModel):
    version: int
    status: VersionStatus
    standing: Standing
    error: str | None
    filename: str
    sha256: str
    effective_from: datetime | None
    in_force_until: datetime | None
    uploaded_at: datetime
    uploaded_by: str | None
    voided_at: datetime | None
    voided_by: str | None
    void_reason: str | None


class DetailOut(DocumentOut):
    history: list[RecordOut]


def document_out(shelved: Shelved) -> DocumentOut:
    document, in_force = shelved.document, shelved.in_force
    return DocumentOut(
        key=document.key,
        title=document.name,
        groups=document.group_names,
        versions=len(shelved.timeline.versions),
        version_in_force=in_force.number if in_force else None,
        changes_on=shelved.upcoming.effective_from if shelved.upcoming else None,
        review_by=document.review_by,
        withdrawn_at=document.withdrawn_at,
    )


def detail_out(actor: Actor, key: str) -> DetailOut:
    shelved = Shelved(access_timeline(actor, key), timezone.now())
    records = load_history(shelved.timeline, shelved.moment)
    history = [_record_out(each, with_names=not isinstance(actor, Assistant)) for each in records]
    return DetailOut(**dict(document_out(shelved)), history=history)


def _record_out(record: Record, *, with_names: bool) -> RecordOut:
    version = record.version
    return RecordOut(
        version=version.number,
        status=version.status,
        standing=record.standing,
        error=failure_of(version, record.standing),
        filename=version.filename,
        sha256=version.sha256,
        effective_from=version.effective_from,
        in_force_until=record.until,
        uploaded_at=version.uploaded_at,
        uploaded_by=record.uploaded_by if with_names else None,
        voided_at=version.voiding.voided_at if version.is_void else None,
        voided_by=record.voided_by if with_names else None,
        void_reason=version.voiding.reason if version.is_void else None,
    )
