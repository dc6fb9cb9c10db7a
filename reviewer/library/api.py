from datetime import datetime
from typing import Annotated
from uuid import UUID

import orjson
from django.http import FileResponse
from django.utils import timezone
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Field

from reviewer.accounts.actors import TokenRequest
from reviewer.library.access import access_timeline, access_version, search_library
from reviewer.library.actions import upload_version
from reviewer.library.dates import parse_moment
from reviewer.library.download import as_attachment
from reviewer.library.history import failure_of
from reviewer.library.lifecycle import void_version
from reviewer.library.listing import DocumentFilter, list_library
from reviewer.library.outputs import DetailOut, DocumentOut, detail_out, document_out
from reviewer.library.set_aside import SetAsideFilter, list_set_aside
from reviewer.refusals import Invalid
from reviewer.schemas import Input, Name, Text, refuse_unknown
from spans.extraction.result import SetAside
from spans.models import VersionStatus

router = Router(tags=["Library"])


class DocumentIn(Input):
    key: Name
    groups: list[Name] = []
    title: Text = ""
    effective_from: Name = ""


class UploadOut(Schema):
    key: str
    version: int
    status: VersionStatus


class SpanOut(Schema):
    id: UUID
    start: int
    end: int
    page: int | None


class SetAsideOut(Schema):
    kind: str
    at: int
    text: str
    page: int | None


class LeftOutOut(Schema):
    counts: dict[str, int]
    results: list[SetAsideOut]
    next_cursor: str | None


class VersionOut(UploadOut):
    error: str | None = None
    sha256: str
    indexed_at: datetime | None = None
    effective_from: datetime | None
    pages_without_text: list[int] = []
    ocr_pages: list[int] = []
    text: str | None = None
    spans: list[SpanOut] = []
    set_aside: list[SetAsideOut] = []


class DocumentsOut(Schema):
    results: list[DocumentOut]
    next_cursor: str | None


class VoidIn(Input):
    reason: Text


class SearchIn(Input):
    q: Text
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    document: Name | None = None


class ResultOut(Schema):
    span: UUID
    document: str
    version: int
    start: int
    end: int
    text: str


class SearchOut(Schema):
    results: list[ResultOut]


def expect_one_file(request: TokenRequest, fields: type[Input]) -> None:
    """Refuses a form that holds more than these fields and one file."""
    refuse_unknown([*request.POST, *request.FILES], [*fields.model_fields, "file"])
    if len(request.FILES.getlist("file")) > 1:
        raise Invalid("file: send one at a time")


@router.post("/documents", response={200: UploadOut, 202: UploadOut})
def upload_document(
    request: TokenRequest, fields: Form[DocumentIn], file: File[UploadedFile]
) -> Status[UploadOut]:
    """Add a document, or a new version of one. Its text is read in the background."""
    expect_one_file(request, DocumentIn)
    upload = upload_version(
        actor=request.auth,
        key=fields.key,
        filename=file.name or "",
        file=file,
        groups=fields.groups,
        title=fields.title,
        effective_from=parse_moment(fields.effective_from) if fields.effective_from else None,
    )
    version = upload.version
    reply = UploadOut(key=version.document.key, version=version.number, status=version.status)
    return Status(202 if upload.job else 200, reply)


@router.get("/documents", response=DocumentsOut)
def list_documents(request: TokenRequest, wanted: Query[DocumentFilter]) -> DocumentsOut:
    refuse_unknown(request.GET, DocumentFilter.model_fields)
    rows, next_cursor = list_library(request.auth, wanted)
    return DocumentsOut(results=[document_out(row) for row in rows], next_cursor=next_cursor)


@router.get("/documents/{path:key}/versions/{int:number}", response=VersionOut)
def get_version(request: TokenRequest, key: str, number: int) -> dict[str, object]:
    """A version's extracted text, which all offsets index, and its spans."""
    version = access_version(request.auth, key, number)
    reply: dict[str, object] = {
        "key": key,
        "version": number,
        "status": version.status,
        "sha256": version.sha256,
        "effective_from": version.effective_from,
    }
    if version.status == "failed":
        standing = access_timeline(request.auth, key).standing(version, timezone.now())
        reply["error"] = failure_of(version, standing)
    if version.is_ready:
        reply |= {
            "indexed_at": version.extraction.indexed_at,
            "pages_without_text": version.extraction.pages_without_text,
            "ocr_pages": version.extraction.ocr_pages,
            "text": version.content.text,
            "spans": list(version.spans.order_by("start").values(*SpanOut.model_fields)),
            "set_aside": [SetAside(*row) for row in orjson.loads(version.content.set_aside)],
        }
    return reply


@router.get("/documents/{path:key}/versions/{int:number}/original")
def get_original(request: TokenRequest, key: str, number: int) -> FileResponse:
    """The file, byte for byte as it was uploaded."""
    return as_attachment(access_version(request.auth, key, number))


@router.get("/documents/{path:key}/versions/{int:number}/set-aside", response=LeftOutOut)
def get_set_aside(
    request: TokenRequest, key: str, number: int, wanted: Query[SetAsideFilter]
) -> dict[str, object]:
    """What is in the file but not in the text: counts by kind, and a page of the parts."""
    refuse_unknown(request.GET, SetAsideFilter.model_fields)
    found = list_set_aside(access_version(request.auth, key, number), wanted)
    counts = {kind.name: count for kind, count in found.counts}
    return {"counts": counts, "results": found.parts, "next_cursor": found.next_cursor}


@router.post("/documents/{path:key}/versions/{int:number}/void", response=DetailOut)
def void(request: TokenRequest, key: str, number: int, body: VoidIn) -> DetailOut:
    """Mark a version as a mistake, for good. It counts as never having been in force."""
    void_version(actor=request.auth, key=key, number=number, reason=body.reason)
    return detail_out(request.auth, key)


@router.get("/search", response=SearchOut)
def search(request: TokenRequest, query: Query[SearchIn]) -> SearchOut:
    """Find spans to cite, in the versions in force."""
    refuse_unknown(request.GET, SearchIn.model_fields)
    results = [
        ResultOut(
            span=span.id,
            document=span.version.document.key,
            version=span.version.number,
            start=span.start,
            end=span.end,
            text=span.text,
        )
        for span in search_library(request.auth, query.q, limit=query.limit, key=query.document)
    ]
    return SearchOut(results=results)
