from datetime import datetime
from typing import Annotated
from uuid import UUID

from ninja import File, Form, Router, Schema, Status, UploadedFile
from pydantic import Field

from reviewer.accounts.actors import Actor, TokenRequest
from reviewer.library.actions import MOST_GROUPS
from reviewer.library.api import expect_one_file
from reviewer.library.models import StagedFile
from reviewer.library.uploads.choosing import choose
from reviewer.library.uploads.effects import EffectKind
from reviewer.library.uploads.inputs import ChoiceIn, StageIn
from reviewer.library.uploads.proposals import Kind, Preview, find_preview, previews
from reviewer.library.uploads.publishing import publish_files
from reviewer.library.uploads.staging import discard_file, stage_file
from reviewer.schemas import Input, Name, refuse_unknown

router = Router(tags=["Library"])


class PublishIn(Input):
    seen: Name
    groups: Annotated[list[Name], Field(max_length=MOST_GROUPS)] = []


class ProposalOut(Schema):
    kind: Kind
    key: str | None
    title: str
    open_to: list[str] | None
    wording_shared: float | None
    version_in_force: int | None
    in_force_since: datetime | None
    effective_from: datetime | None
    effect: EffectKind | None
    explanation: str | None
    cautions: list[str]
    doubt: str | None
    after: UUID | None
    seen: str


class PublishedOut(Schema):
    key: str
    version: int


class StagedOut(Schema):
    id: UUID
    filename: str
    status: StagedFile.Status
    error: str | None
    title: str
    pages: int | None
    opening: str
    warnings: list[str]
    proposal: ProposalOut | None
    published: PublishedOut | None


class StagedListOut(Schema):
    results: list[StagedOut]


@router.post("/uploads", response={202: StagedOut})
def stage_upload(
    request: TokenRequest, fields: Form[StageIn], file: File[UploadedFile]
) -> Status[StagedOut]:
    """Stage a file, which only you can see. It is read in the background."""
    expect_one_file(request, StageIn)
    staged = stage_file(
        actor=request.auth,
        filename=file.name or "",
        file=file,
        folder=fields.folder,
        version_of=fields.document,
    )
    return Status(202, _out(Preview(staged)))


@router.get("/uploads", response=StagedListOut)
def list_uploads(request: TokenRequest) -> StagedListOut:
    """Your staged files, in the order in which to publish them."""
    refuse_unknown(request.GET, [])
    return StagedListOut(results=[_out(each) for each in previews(request.auth)])


@router.get("/uploads/{uuid:file_id}", response=StagedOut)
def get_upload(request: TokenRequest, file_id: UUID) -> StagedOut:
    return _current(request.auth, file_id)


@router.delete("/uploads/{uuid:file_id}", response={204: None})
def discard_upload(request: TokenRequest, file_id: UUID) -> Status[None]:
    discard_file(actor=request.auth, file_id=file_id)
    return Status(204, None)


@router.post("/uploads/{uuid:file_id}/choice", response=StagedOut)
def choose_for_upload(request: TokenRequest, file_id: UUID, body: ChoiceIn) -> StagedOut:
    """Replace the proposal. Without `effective_from`, the file is undated."""
    choose(
        actor=request.auth,
        file_id=file_id,
        kind=body.kind,
        key=body.key,
        title=body.title,
        effective_from=body.moment,
    )
    return _current(request.auth, file_id)


@router.post("/uploads/{uuid:file_id}/publish", response=StagedOut)
def publish_upload(request: TokenRequest, file_id: UUID, body: PublishIn) -> StagedOut:
    """Carry out the proposal whose `seen` this is.

    A new document needs `groups`. For a version, leave them out or give those of `open_to`.
    """
    if refusals := publish_files(actor=request.auth, seen={file_id: body.seen}, groups=body.groups):
        raise refusals[file_id]
    return _current(request.auth, file_id)


def _current(actor: Actor, file_id: UUID) -> StagedOut:
    return _out(find_preview(previews(actor), file_id))


def _out(preview: Preview) -> StagedOut:
    file, version = preview.file, preview.file.version
    return StagedOut(
        id=file.pk,
        filename=file.filename,
        status=StagedFile.Status(file.status),
        error=file.error or None,
        title=file.title,
        pages=file.pages,
        opening=file.opening,
        warnings=preview.warnings,
        proposal=_proposal_out(preview),
        published=PublishedOut(key=version.document.key, version=version.number)
        if version
        else None,
    )


def _proposal_out(preview: Preview) -> ProposalOut | None:
    if (proposal := preview.proposal) is None:
        return None
    in_force, effect = proposal.in_force, proposal.effect
    return ProposalOut(
        kind=proposal.kind,
        key=proposal.key or None,
        title=proposal.title,
        open_to=proposal.document.group_names if proposal.document else None,
        wording_shared=None if proposal.share is None else round(proposal.share, 2),
        version_in_force=in_force.number if in_force else None,
        in_force_since=in_force.effective_from if in_force else None,
        effective_from=preview.file.effective_from,
        effect=effect.kind if effect else None,
        explanation=effect.words if effect else None,
        cautions=proposal.cautions,
        doubt=proposal.doubt or None,
        after=proposal.after.pk if proposal.after else None,
        seen=preview.seen,
    )
