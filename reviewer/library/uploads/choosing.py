"""Overriding what was proposed for a staged file."""

from datetime import datetime
from uuid import UUID

from django.db import transaction

from reviewer.accounts.actors import Actor, readable_documents
from reviewer.library.access import access_document
from reviewer.library.actions import valid_key, valid_title
from reviewer.library.models import StagedFile
from reviewer.library.uploads.proposals import find_preview, previews
from reviewer.library.uploads.staging import staged_files
from reviewer.refusals import Conflict


@transaction.atomic
def choose(
    *,
    actor: Actor,
    file_id: UUID,
    kind: StagedFile.Choice,
    key: str,
    title: str = "",
    effective_from: datetime | None,
) -> None:
    """A version's `key` is a document's, or that of a new one among the staged files."""
    everything = previews(actor)
    preview = find_preview(everything, file_id)
    if (before := preview.proposal) is None:
        raise Conflict("Only a file that has been read, and is not yet published, can be changed.")
    key, title = valid_key(key), valid_title(title) if kind == StagedFile.Choice.NEW else ""
    starts = {
        each.proposal.key: each.file
        for each in everything
        if each.proposal and each.proposal.kind == "new" and each.file.pk != file_id
    }
    waiting = staged_files(actor).filter(status=StagedFile.Status.READY)
    if kind == StagedFile.Choice.NEW:
        if key in starts or readable_documents(actor).filter(key=key).exists():
            raise Conflict(f"The key {key} is taken. Make this a version of it, or choose another.")
        if before.kind == "new":
            waiting.filter(chosen_key=before.key).update(chosen_key=key)
            # Only renamed or redated, so its lookalikes stay with it, whichever is now the oldest.
            kind = StagedFile.Choice(preview.file.choice or StagedFile.Choice.VERSION)
    elif key in starts:
        # Settles that key too, which was only proposed and could otherwise change.
        waiting.filter(pk=starts[key].pk).update(chosen_key=key)
    else:
        access_document(actor, key)
    waiting.filter(pk=file_id).update(
        choice=kind,
        chosen_key=key,
        chosen_title=title,
        effective_from=effective_from,
        error="",
    )
