from datetime import datetime
from typing import Any
from uuid import UUID

from django.http import StreamingHttpResponse
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile

from reviewer.accounts.actors import Actor, TokenRequest, managed_assistants
from reviewer.accounts.models import Assistant
from reviewer.accounts.people import name_pattern
from reviewer.intake.importing import Result
from reviewer.intake.models import Import
from reviewer.intake.sheets import actions, reports
from reviewer.intake.sheets.columns import Holds
from reviewer.intake.sheets.moments import DateOrder
from reviewer.intake.sheets.plans import Plan
from reviewer.intake.sheets.previews import preview_of
from reviewer.library.api import expect_one_file
from reviewer.paging import PAGE_SIZE
from reviewer.refusals import NotFound
from reviewer.schemas import Input, Name, refuse_unknown

router = Router(tags=["Answers"])


class UploadIn(Input):
    assistant: Name


class PlanIn(Plan):
    assistant: Name | None = None


class StartIn(PlanIn):
    even_if_blocked: bool = False


class ImportOut(Schema):
    id: UUID
    filename: str
    assistant: str
    status: Import.Status
    error: str | None
    total: int | None
    counts: dict[Result, int]


class ImportListOut(Schema):
    results: list[ImportOut]


class ColumnOut(Schema):
    letter: str
    heading: str
    holds: Holds
    example: str


class TableOut(Schema):
    worksheet: str | None
    worksheets: list[str]
    heading_row: int
    columns: list[ColumnOut]
    date_order: DateOrder | None
    guessed_encoding: str | None
    lack: str | None


class PreviewCitationOut(Schema):
    title: str
    quote: str
    is_in_library: bool


class PreviewClaimOut(Schema):
    text: str
    citations: list[PreviewCitationOut]
    violations: list[str]


class PreviewAnswerOut(Schema):
    row: int
    question: str
    answered_at: datetime | None
    claims: list[PreviewClaimOut]
    unknowns: list[str]


class RowOut(Schema):
    row: int
    result: Result
    cause: str


class PreviewOut(Schema):
    table: TableOut | None
    tried: int
    new: int
    known: int
    failing: int
    blocked: int
    unreadable: list[RowOut]
    answers: list[PreviewAnswerOut]


class ReportRowOut(RowOut):
    question: str
    answer_id: UUID | None


class RowListOut(Schema):
    results: list[ReportRowOut]
    next_cursor: str | None


@router.post("/imports", response={201: ImportOut})
def upload_answers(
    request: TokenRequest, fields: Form[UploadIn], file: File[UploadedFile]
) -> Status[ImportOut]:
    """Upload a file of answers, which only you can see. None is stored until you start it."""
    expect_one_file(request, UploadIn)
    assistant = _assistant(request.auth, fields.assistant)
    upload = actions.upload_answers(
        actor=request.auth, assistant=assistant, filename=file.name or "", file=file
    )
    return Status(201, _out(upload))


@router.get("/imports", response=ImportListOut)
def list_imports(request: TokenRequest) -> ImportListOut:
    """Your latest."""
    refuse_unknown(request.GET, [])
    return ImportListOut(results=list(map(_out, actions.own_imports(request.auth)[:PAGE_SIZE])))


@router.get("/imports/{uuid:import_id}", response=ImportOut)
def get_import(request: TokenRequest, import_id: UUID) -> ImportOut:
    return _out(actions.access_import(request.auth, import_id))


@router.delete("/imports/{uuid:import_id}", response={204: None})
def discard_import(request: TokenRequest, import_id: UUID) -> Status[None]:
    """Remove the file and its report, and end its import. Answers that are in, stay."""
    upload = actions.access_import(request.auth, import_id)
    actions.discard_import(actor=request.auth, upload=upload)
    return Status(204, None)


@router.post("/imports/{uuid:import_id}/preview", response=PreviewOut)
def preview_import(request: TokenRequest, import_id: UUID, body: PlanIn) -> dict[str, Any]:
    """How the file would be read, and what the gate says of its first answers."""
    upload = actions.access_import(request.auth, import_id)
    assistant = _assistant(request.auth, body.assistant) if body.assistant else upload.assistant
    preview = preview_of(upload, assistant, body)
    table = preview.table and TableOut(
        worksheet=preview.table.grid.worksheet or None,
        worksheets=preview.table.worksheets,
        heading_row=preview.table.headings.number,
        columns=[ColumnOut(**column._asdict()) for column in preview.table.columns],
        date_order=preview.table.date_order,
        guessed_encoding=preview.table.grid.guessed_encoding or None,
        lack=preview.table.lack or None,
    )
    unreadable = [RowOut(row=n, result=Result.UNREADABLE, cause=x) for n, x in preview.unreadable]
    counts = {x: getattr(preview, x) for x in ("tried", "new", "known", "failing", "blocked")}
    return counts | {"table": table, "unreadable": unreadable, "answers": preview.shown}


@router.post("/imports/{uuid:import_id}/start", response={202: ImportOut})
def start_import(request: TokenRequest, import_id: UUID, body: StartIn) -> Status[ImportOut]:
    """Import in the background. 409 if most would be blocked, unless `even_if_blocked`."""
    upload = actions.access_import(request.auth, import_id)
    started = actions.start_import(
        actor=request.auth,
        upload=upload,
        assistant=_assistant(request.auth, body.assistant) if body.assistant else upload.assistant,
        plan=body,
        even_if_blocked=body.even_if_blocked,
    )
    return Status(202, _out(started))


@router.get("/imports/{uuid:import_id}/rows", response=RowListOut)
def list_imported_rows(
    request: TokenRequest, import_id: UUID, query: Query[reports.RowQuery]
) -> RowListOut:
    refuse_unknown(request.GET, reports.RowQuery.model_fields)
    rows, cursor = reports.rows_of(actions.access_import(request.auth, import_id), query)
    return RowListOut(results=[ReportRowOut(**x._asdict()) for x in rows], next_cursor=cursor)


@router.get("/imports/{uuid:import_id}/report")
def download_import_report(request: TokenRequest, import_id: UUID) -> StreamingHttpResponse:
    """All the rows, as CSV."""
    return reports.download(actions.access_import(request.auth, import_id))


def _assistant(actor: Actor, name: str) -> Assistant:
    if assistant := managed_assistants(actor).filter(name__iregex=name_pattern(name)).first():
        return assistant
    raise NotFound("assistant")


def _out(upload: Import) -> ImportOut:
    return ImportOut(
        id=upload.id,
        filename=upload.filename,
        assistant=upload.assistant.name,
        status=Import.Status(upload.status),
        error=upload.error or None,
        total=upload.total,
        counts=reports.counts_of(upload),
    )
