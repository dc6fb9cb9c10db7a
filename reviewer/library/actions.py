"""Adding documents and versions, and reading their text."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from typing import IO
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR, Actor, Permission, require
from reviewer.accounts.groups import ensure_groups, valid_group_names
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger import chain
from reviewer.ledger.snapshots import record_settings
from reviewer.library.access import access_document, is_purged
from reviewer.library.audit import VERSION_INDEXED, VERSION_UPLOADED
from reviewer.library.changes import tell_of_change, version_added
from reviewer.refusals import Conflict, Invalid, NotFound, TooLarge
from spans import originals
from spans.extraction import MAX_BYTES, SUFFIXES
from spans.extraction.docx import OLD_FORMAT
from spans.indexing import Index, build_index
from spans.locks import Lock
from spans.models import Document, Extraction, Readership, Version
from spans.search.entries import follow_timeline
from spans.timeline import Timeline

LARGEST_FILE = MAX_BYTES
MOST_GROUPS = 32

# Not `isprintable`, which refuses no-break spaces and the joiners that some scripts need.
_ONE_LINE = re.compile(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]*")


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
    may_revive: bool = True,
    version_id: UUID | None = None,
) -> Upload:
    """Without `may_revive`, a voided file never comes back, and another only under a new date.

    `version_id` is the one that `read_ahead` made its rows for.
    """
    require(actor, Permission.MANAGE_SOURCES)
    key, title, group_names = valid_key(key), valid_title(title), valid_group_names(groups)
    data = read_file(filename, file)

    with transaction.atomic():
        document, is_new = _lock_document(actor, key, group_names)
        if document.withdrawn_at and is_purged(document):
            raise Conflict(f"{key} was purged, and takes no more versions. Use another key.")
        if document.withdrawn_at:
            raise Conflict(f"{key} is withdrawn. Reinstate it before adding a version.")
        Lock.ORIGINALS.hold()  # Or a purge could take the file before it sees this version.
        sha256, now = originals.store(data), timezone.now()
        timeline = Timeline(document, document.versions.select_related("extraction", "voiding"))
        twins = [v for v in timeline.versions if _is_same_file(v, sha256, filename)]
        # The file changes nothing if it is in force at its date already, or undated and the newest.
        settled = [timeline.in_force(effective_from or now)]
        if not effective_from:
            settled += timeline.valid[-1:]
        if not may_revive:
            settled += [v for v in timeline.valid if effective_from in (None, v.effective_from)]
            settled += [v for v in twins if v.is_void]
        if known := next((v for v in settled if v in twins), None):
            return Upload(known, job=None)

        if title:
            document.title = title
            document.save(update_fields=["title"])
        version = Version(
            document=document,
            number=len(timeline.versions) + 1,
            filename=filename[-255:],
            sha256=sha256,
            uploaded_at=now,
            effective_from=effective_from or (None if is_new else now),
        )
        version.id = version_id or version.id
        version.save(force_insert=True)
        follow_timeline(document)
        job = outbox.enqueue(index_version, version_id=str(version.id))
        version_added.send(Version, version=version)
        if is_new or title:
            record_settings(actor, document)
        chain.record(actor, VERSION_UPLOADED, {version.id: [version]})
    return Upload(version, job)


def read_ahead(filename: str, data: bytes) -> Index:
    """The rows of a version that is yet to be added. Refuses a file that cannot be read."""
    index = build_index(Version(filename=filename, sha256=hashlib.sha256(data).hexdigest()), data)
    if index.extraction.error:
        raise Invalid(f"{index.extraction.error} No version was added.")
    return index


def index_version(*, version_id: str) -> None:
    """A job. A file that cannot be read is an outcome to record, not a failure to retry."""
    version = Version.objects.get(pk=version_id)
    if version.status == "processing":
        save_index(version, build_index(version, originals.read(version.sha256)))


def save_index(version: Version, index: Index) -> None:
    with transaction.atomic():
        document = Document.objects.select_for_update(no_key=True).get(pk=version.document_id)
        if Extraction.objects.filter(version=version).exists():
            return
        for entry in index.entries:  # Read ahead, they have no document yet.
            entry.document_id = document.pk
        facts = index.save(document)
        tell_of_change(document, citable=[version] if index.content else [])
        if index.title and not document.title:
            document.title = " ".join(index.title.split())[:300]
            document.save(update_fields=["title"])
            record_settings(OPERATOR, document)
        chain.record(OPERATOR, VERSION_INDEXED, {version.id: facts})


def readership_of(groups: Iterable[str]) -> Readership:
    names = [group.name for group in ensure_groups(groups)]
    if not 0 < len(names) <= MOST_GROUPS:
        raise Invalid(f"A document needs between 1 and {MOST_GROUPS} groups.")
    return Readership.objects.of(names)


def valid_key(key: str) -> str:
    parts = key.split("/")
    if len(key) > 200 or not key.isprintable() or any(p.strip() in ("", ".", "..") for p in parts):
        raise Invalid(f"{key[:200]!r} is not a key: use a short name or path, such as hr/leave.")
    return key.strip()


def valid_title(title: str) -> str:
    if len(title) > 300 or not _ONE_LINE.fullmatch(title):
        raise Invalid("A title is one line of up to 300 characters.")
    return title


def read_file(filename: str, file: IO[bytes]) -> bytes:
    if not _ONE_LINE.fullmatch(filename):
        raise Invalid(f"{filename!r} has a control character or a broken encoding in its name.")
    if _suffix(filename) == ".doc":
        raise Invalid(OLD_FORMAT)
    if _suffix(filename) not in SUFFIXES:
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

    try:
        existing = access_document(actor, key, lock=True)
    except NotFound:
        if groups:
            raise
        raise Invalid(
            "A new document needs groups: say who may read it, such as `everyone`."
        ) from None
    if groups and groups != set(existing.group_names):
        its_groups = ", ".join(existing.group_names)
        raise Conflict(f"The groups of {key} are {its_groups}, and an upload never changes them.")
    return existing, False


def _is_same_file(version: Version, sha256: str, filename: str) -> bool:
    """A file that failed under the wrong suffix gets another reading under a different one."""
    renamed = version.status == "failed" and _suffix(version.filename) != _suffix(filename)
    return version.sha256 == sha256 and not renamed


def _suffix(filename: str) -> str:
    return PurePath(filename).suffix.lower()
