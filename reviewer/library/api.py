from datetime import datetime
from typing import Annotated
from uuid import UUID

import orjson
from django.utils import timezone
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Field

from reviewer.accounts.actors import TokenRequest, readable_documents
from reviewer.library.access import access_version, search_library
from reviewer.library.actions import upload_version
from reviewer.library.dates import parse_moment
from reviewer.paging import paginate
from reviewer.refusals import Invalid
from reviewer.schemas import Input, Name, Text, refuse_unknown
from spans.extraction.result import SetAside
from spans.models import VersionStatus
from spans.timeline import load_timelines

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


class VersionOut(UploadOut):
    error: str | None = None
    sha256: str
    indexed_at: datetime | None = None
    effective_from: datetime | None
    text: str | None = None
    spans: list[SpanOut] = []
    set_aside: list[SetAsideOut] = []


class DocumentOut(Schema):
    key: str
    title: str
    groups: list[str]
    versions: int
    version_in_force: int | None


class DocumentsOut(Schema):
    results: list[DocumentOut]
    next_cursor: str | None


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


@router.post("/documents", response={200: UploadOut, 202: UploadOut})
def upload_document(
    request: TokenRequest, fields: Form[DocumentIn], file: File[UploadedFile]
) -> Status[UploadOut]:
    """Add a document, or a new version of one. Its text is read in the background."""
    refuse_unknown([*request.POST, *request.FILES], [*DocumentIn.model_fields, "file"])
    if len(request.FILES.getlist("file")) > 1:
        raise Invalid("file: send one at a time")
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
def list_documents(request: TokenRequest, cursor: Name | None = None) -> DocumentsOut:
    refuse_unknown(request.GET, ["cursor"])
    page = paginate(readable_documents(request.auth), cursor, order="key")
    timelines = load_timelines(document.pk for document in page.rows)
    results = []
    for document in page.rows:
        in_force = timelines[document.pk].in_force(timezone.now())
        results.append(
            DocumentOut(
                key=document.key,
                title=document.name,
                groups=document.group_names,
                versions=len(timelines[document.pk].versions),
                version_in_force=in_force.number if in_force else None,
            )
        )
    return DocumentsOut(results=results, next_cursor=page.next_cursor)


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
        reply["error"] = version.extraction.error
    if version.is_ready:
        reply |= {
            "indexed_at": version.extraction.indexed_at,
            "text": version.content.text,
            "spans": list(version.spans.order_by("start").values(*SpanOut.model_fields)),
            "set_aside": [SetAside(*row) for row in orjson.loads(version.content.set_aside)],
        }
    return reply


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
