"""From staged files to versions in the library."""

from collections.abc import Iterable, Mapping
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewer.accounts.actors import Actor, readable_documents
from reviewer.accounts.groups import valid_group_names
from reviewer.library.access import access_document
from reviewer.library.actions import Upload, upload_version
from reviewer.library.models import StagedFile
from reviewer.library.uploads.cautions import about_groups
from reviewer.library.uploads.proposals import Preview, Proposal, footing_of, previews
from reviewer.library.uploads.storage import file_of, remove_bytes
from reviewer.refusals import Conflict, Invalid, NotFound, Refusal
from spans.timeline import Timeline

CHANGED = "The proposal has changed since you saw it. Check it, and publish again."


def publish_files(
    *, actor: Actor, seen: Mapping[UUID, str], groups: Iterable[str] = ()
) -> dict[UUID, Refusal]:
    """Publishes each file as its preview showed it, and returns why any was not.

    `groups` may read the new documents, and a version of a document with other groups is refused.
    One file's refusal stops no other.
    """
    chosen = [each for each in previews(actor) if each.file.pk in seen]
    names = valid_group_names(groups)
    if foreign := names - actor.group_names:
        raise Invalid(f"Choose among your own groups: you are not in {min(foreign)}.")
    missing = seen.keys() - {each.file.pk for each in chosen}
    refusals: dict[UUID, Refusal] = {pk: NotFound("staged file") for pk in missing}
    done: dict[UUID, Upload] = {}
    for preview in (each for each in chosen if not each.file.version_id):
        file = preview.file
        try:
            proposal = _as_shown(preview, seen[file.pk])
            if proposal.after and proposal.after.pk not in done:
                raise Conflict(f"Publish {proposal.after.filename} first: it starts the document.")
            if proposal.document and (others := about_groups(names, proposal.document)):
                # Kept, so that "Publish all" leaves it out even once no groups are chosen.
                _still_ready(file).update(meant_for=sorted(names), error="")
                refusals[file.pk] = Conflict(others)
                continue
            done[file.pk] = _publish(actor, file, proposal, names, done.values())
        except Refusal as refusal:
            refusals[file.pk] = refusal
            _still_ready(file).update(error=str(refusal))
        else:
            remove_bytes(file.pk)
    return refusals


def _as_shown(preview: Preview, seen: str) -> Proposal:
    if preview.proposal is None:
        raise Conflict(preview.file.error or "This file is still being read.")
    if preview.seen != seen:
        raise Conflict(CHANGED)
    if preview.proposal.kind == "duplicate":
        raise Conflict("This file is here already, so there is nothing to publish.")
    return preview.proposal


@transaction.atomic
def _publish(
    actor: Actor, file: StagedFile, proposal: Proposal, groups: set[str], done: Iterable[Upload]
) -> Upload:
    if not _still_ready(file).select_for_update().first():
        raise Conflict("This file was published or discarded meanwhile.")
    if proposal.kind == "new":
        upload = _start_document(actor, file, proposal, groups)
    else:
        document = access_document(actor, proposal.key, lock=True)
        # The proposal has already allowed for the files that are published along with it.
        others = document.versions.exclude(pk__in=[each.version.pk for each in done if each.job])
        timeline = Timeline(document, others.select_related("voiding"))
        if footing_of(timeline, timezone.now()) != proposal.footing:
            raise Conflict(CHANGED)
        upload = _upload(actor, file, proposal.key, groups)
    _still_ready(file).update(
        status=StagedFile.Status.PUBLISHED,
        version=upload.version,
        published_at=timezone.now(),
        opening="",
        error="",
    )
    return upload


def _start_document(actor: Actor, file: StagedFile, proposal: Proposal, groups: set[str]) -> Upload:
    key = proposal.key
    if not groups:
        raise Invalid("Choose who may read the new document.")
    taken = Conflict(f"The key {key} cannot be used for a new document. Choose another.")
    if readable_documents(actor).filter(key=key).exists():
        raise taken
    try:
        upload = _upload(actor, file, key, groups, proposal.title)
    except NotFound:
        raise taken from None
    if upload.job is None or upload.version.number > 1:  # Someone else just started it.
        raise taken
    return upload


def _upload(
    actor: Actor, file: StagedFile, key: str, groups: Iterable[str] = (), title: str = ""
) -> Upload:
    try:
        opened = file_of(file.pk).open()
    except FileNotFoundError:
        raise Conflict("The file is no longer on the server. Add it again.") from None
    with opened:
        return upload_version(
            actor=actor,
            key=key,
            filename=file.filename,
            file=opened,
            groups=groups,
            title=title,
            effective_from=file.effective_from,
        )


def _still_ready(file: StagedFile) -> QuerySet[StagedFile]:
    return StagedFile.objects.filter(pk=file.pk, status=StagedFile.Status.READY)
