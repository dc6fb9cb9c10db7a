from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from reviewer.accounts.actors import Permission, SignedInRequest, readable_documents, require
from reviewer.library.access import access_version, search_library
from reviewer.library.actions import upload_version
from reviewer.library.forms import DocumentForm, PlaceForm, VersionForm
from reviewer.library.links import version_path
from reviewer.paging import paginate
from reviewer.refusals import Conflict, Invalid, NotFound, Refusal
from spans.excerpts import SURROUNDINGS, Excerpt, load_excerpts
from spans.timeline import load_timelines

READER_PAGE = 12_000  # Characters.


def library(request: SignedInRequest) -> HttpResponse:
    if query := request.GET.get("q", "").strip():
        results = search_library(request.user, query, limit=30)
        return render(request, "library/library.html", {"query": query, "results": results})
    page = paginate(readable_documents(request.user), request.GET.get("cursor"), order="key")
    timelines, now = load_timelines(document.pk for document in page.rows), timezone.now()
    rows = [(each, timelines[each.pk], timelines[each.pk].in_force(now)) for each in page.rows]
    return render(request, "library/library.html", {"page": page, "rows": rows})


def version(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    version = access_version(request.user, key, number)
    place = PlaceForm(request.GET)
    if not place.is_valid():
        raise Invalid("This link does not point to a passage.")
    start, end, at = (place.cleaned_data[name] for name in ("start", "end", "at"))
    mark = (start, end) if start is not None and end is not None and start < end else (0, 0)
    if at is None:
        at = max(mark[0] - SURROUNDINGS, 0)
    (window,) = load_excerpts([(version.id, (at, at))], before=0, after=READER_PAGE)
    timeline = load_timelines([version.document_id])[version.document_id]
    context = {
        "version": version,
        "timeline": timeline,
        "in_force": timeline.in_force(timezone.now()),
        "blocks": Excerpt(window.lines, mark).blocks(),
        "earlier": max(at - READER_PAGE, 0) if at else None,
        "later": version.spans.filter(start__gt=at + READER_PAGE).order_by("start").first(),
    }
    return render(request, "library/version.html", context)


def add_document(request: SignedInRequest) -> HttpResponse:
    require(request.user, Permission.MANAGE_SOURCES)
    form = DocumentForm(*_sent(request), groups=request.user.group_names)
    if form.is_valid():
        fields = form.cleaned_data
        fields["key"] = fields["key"] or PurePath(fields["file"].name).stem
        try:
            if readable_documents(request.user).filter(key=fields["key"]).exists():
                raise Conflict(
                    f"A document already has the key {fields['key']}. Open it in the library to "
                    "add a version, or choose another key."
                )
            return _upload(request, **fields)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "library/upload.html", {"form": form})


def add_version(request: SignedInRequest, key: str) -> HttpResponse:
    require(request.user, Permission.MANAGE_SOURCES)
    document = readable_documents(request.user).filter(key=key).first()
    if document is None:
        raise NotFound("document")
    form = VersionForm(*_sent(request))
    if form.is_valid():
        try:
            return _upload(request, key=key, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "library/upload.html", {"form": form, "document": document})


def _sent(request: SignedInRequest) -> tuple[Any, ...]:
    return (request.POST, request.FILES) if request.method == "POST" else ()


def _upload(request: SignedInRequest, *, file: UploadedFile[bytes], **fields: Any) -> HttpResponse:
    upload = upload_version(actor=request.user, filename=file.name or "", file=file, **fields)
    if upload.job is None:
        messages.info(request, f"This file is version {upload.version.number}. Nothing changed.")
    return redirect(version_path(upload.version))
