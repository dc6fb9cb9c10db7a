"""Adding documents and versions, and reading their text."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from typing import IO

from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR, Actor, Permission, readable_documents, require
from reviewer.accounts.groups import ensure_groups, valid_group_names
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger import chain
from reviewer.ledger.snapshots import record_settings
from reviewer.library.audit import VERSION_INDEXED, VERSION_UPLOADED
from reviewer.refusals import Conflict, Invalid, NotFound, TooLarge
from spans import originals
from spans.extraction import SUFFIXES
from spans.indexing import build_index
from spans.models import Document, Extraction, Readership, Version
from spans.search.entries import follow_timeline
from spans.timeline import Timeline

LARGEST_FILE = 100 * 2**20
MOST_GROUPS = 32


@dataclass(frozen=True)
class Upload:
    version: Version
    job: Job | None  # None when nothing changed.


def upload_version(
    *,
    actor: Actor,
    key: str,
    filename: str,
    file: IO[bytes],
    groups: Iterable[str] = (),
    title: str = "",
    effective_from: datetime | None = None,
) -> Upload:
    require(actor, Permission.MANAGE_SOURCES)
    key, group_names = _valid_key(key), valid_group_names(groups)
    if len(title) > 300 or not title.isprintable():
        raise Invalid("A title is one line of up to 300 characters.")
    data = _read(filename, file)

    with transaction.atomic():
        document, is_new = _lock_document(actor, key, group_names)
        if title:
            document.title = title
            document.save(update_fields=["title"])
        sha256, timeline = (
            originals.store(data),
            Timeline(document.versions.select_related("voiding")),
        )
        if repeated := _repeated_version(timeline, sha256, effective_from):
            return Upload(repeated, job=None)

        now = timezone.now()
        version = Version.objects.create(
            document=document,
            number=len(timeline.versions) + 1,
            filename=filename[-255:],
            sha256=sha256,
            uploaded_at=now,
            effective_from=effective_from or (None if is_new else now),
        )
        follow_timeline(document)
        job = outbox.enqueue(index_version, version_id=str(version.id))
        if is_new:
            record_settings(actor, document)
        chain.record(actor, VERSION_UPLOADED, {version.id: [version]})
    return Upload(version, job)


def index_version(*, version_id: str) -> None:
    """A job. A file that cannot be read is an outcome to record, not a failure to retry."""
    version = Version.objects.get(pk=version_id)
    index = build_index(version)
    with transaction.atomic():
        document = Document.objects.select_for_update(no_key=True).get(pk=version.document_id)
        if Extraction.objects.filter(version=version).exists():
            return
        if not document.title:
            document.title = " ".join(index.title.split())[:300]
            document.save(update_fields=["title"])
        chain.record(OPERATOR, VERSION_INDEXED, {version.id: index.save(document)})


def readership_of(groups: Iterable[str]) -> Readership:
    names = [group.name for group in ensure_groups(groups)]
    if not 0 < len(names) <= MOST_GROUPS:
        raise Invalid(f"A document needs between 1 and {MOST_GROUPS} groups.")
    return Readership.objects.of(names)


def _valid_key(key: str) -> str:
    parts = key.split("/")
    if len(key) > 200 or not key.isprintable() or any(p.strip() in ("", ".", "..") for p in parts):
        raise Invalid(f"{key[:200]!r} is not a key: use a short name or path, such as hr/leave.")
    return key.strip()


def _read(filename: str, file: IO[bytes]) -> bytes:
    if not filename.isprintable() or PurePath(filename).suffix.lower() not in SUFFIXES:
        raise Invalid(
            f"{filename!r} is not a kind of file that can be read: {', '.join(SUFFIXES)}."
        )
    data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise TooLarge(f"The file is larger than the limit of {LARGEST_FILE // 2**20} MB.")
    if not data:
        raise Invalid("The file is empty.")
    return data


def _lock_document(actor: Actor, key: str, groups: set[str]) -> tuple[Document, bool]:
    if groups and not Document.objects.filter(key=key).exists():
        readership = readership_of(groups)
        document, is_new = Document.objects.get_or_create(
            key=key, defaults={"readership": readership}
        )
        if is_new:
            return document, True

    existing = readable_documents(actor).select_for_update(no_key=True).filter(key=key).first()
    if existing is None and not groups:
        raise Invalid("A new document needs groups: say who may read it, such as `everyone`.")
    if existing is None:
        raise NotFound("document")
    if groups and groups != set(existing.group_names):
        its_groups = ", ".join(existing.group_names)
        raise Conflict(f"The groups of {key} are {its_groups}, and an upload never changes them.")
    return existing, False


def _repeated_version(
    timeline: Timeline, sha256: str, effective_from: datetime | None
) -> Version | None:
    """The newest version sent again, or an earlier one sent again with its own date."""
    candidates = timeline.due(effective_from) if effective_from else timeline.versions
    newest = candidates[-1:] if candidates[-1:] == timeline.versions[-1:] else []
    same_date = [v for v in candidates if effective_from and v.effective_from == effective_from]
    return next((v for v in newest or same_date[-1:] if v.sha256 == sha256), None)
