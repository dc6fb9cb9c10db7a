"""Staging a file, and discarding it. Neither changes a document or the ledger."""

from hashlib import sha256
from typing import IO
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from reviewer.accounts.actors import Actor, Permission, as_person, readable_documents, require
from reviewer.jobs import outbox
from reviewer.library.access import access_document, readable_versions
from reviewer.library.actions import read_file
from reviewer.library.models import StagedFile
from reviewer.library.uploads.names import as_key, read_name
from reviewer.library.uploads.reading import read_staged
from reviewer.library.uploads.storage import file_of, remove_bytes, schedule_sweep
from reviewer.refusals import Conflict, NotFound
from spans import originals

MOST_STAGED = 200


def staged_files(actor: Actor) -> QuerySet[StagedFile]:
    """The actor's own. Once published, a file is seen only by its document's groups."""
    require(actor, Permission.MANAGE_SOURCES)
    visible = Q(version=None) | Q(version__document__in=readable_documents(actor))
    return StagedFile.objects.filter(visible, owner=as_person(actor)).defer("sketch")


def access_staged(actor: Actor, file_id: UUID) -> StagedFile:
    if file := staged_files(actor).filter(pk=file_id).first():
        return file
    raise NotFound("staged file")


def stage_file(
    *, actor: Actor, filename: str, file: IO[bytes], folder: str = "", version_of: str = ""
) -> StagedFile:
    """`folder` names the document when the file's own name is only a date."""
    own = staged_files(actor)
    if own.filter(version=None).count() >= MOST_STAGED:
        raise Conflict(f"{MOST_STAGED} files are waiting. Publish or discard some first.")
    if version_of:
        access_document(actor, version_of)
    data = read_file(filename, file)
    staged = StagedFile(
        owner=as_person(actor),
        filename=filename[-255:],
        folder=as_key(folder),
        sha256=sha256(data).hexdigest(),
        size=len(data),
        chosen_key=version_of,
        effective_from=read_name(filename).dated,
    )
    if readable_versions(actor).filter(sha256=staged.sha256).exists():
        originals.store(data)  # Repairs a damaged original, with nothing to publish.
    file_of(staged.id).write(data)
    with transaction.atomic():
        staged.save(force_insert=True)
        outbox.enqueue(read_staged, file_id=str(staged.id))
        schedule_sweep()
        # Every proposal weighs the published files too, so only the latest are kept.
        published = own.exclude(version=None).order_by("-published_at")
        StagedFile.objects.filter(pk__in=published.values("pk")[MOST_STAGED:]).delete()
    return staged


def discard_file(*, actor: Actor, file_id: UUID) -> None:
    file = access_staged(actor, file_id)
    with transaction.atomic():
        # The lock makes a discard wait for a publication that has begun.
        if not StagedFile.objects.select_for_update().filter(pk=file.pk, version=None).first():
            raise Conflict("This file is published. To take it back, void its version.")
        file.delete()
    remove_bytes(file_id)


def discard_all(*, actor: Actor) -> None:
    for file_id in staged_files(actor).filter(version=None).values_list("pk", flat=True):
        discard_file(actor=actor, file_id=file_id)
