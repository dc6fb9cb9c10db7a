from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from reviewer.accounts.actors import SignedInRequest
from reviewer.library.access import Purged, access_version
from reviewer.library.download import as_attachment
from reviewer.library.fates import fate_of
from reviewer.library.finding import find_in
from reviewer.library.reader import Place, PrintedPart, load_part
from reviewer.library.set_aside import SetAsideFilter, list_set_aside
from reviewer.library.views.frame import about_document, timeline_of
from reviewer.schemas import Input, Offset, Text, parse_query
from spans.models import Version


class Sought(Input):
    q: Text = ""
    cursor: Offset | None = None


@require_safe
def version(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    try:
        version, place = access_version(request.user, key, number), parse_query(Place, request.GET)
    except Purged:
        return redirect("library:history", key)
    part = load_part(version, place) if version.is_ready else None
    context: dict[str, object] = {
        "place": place,
        "part": part,
        "as_printed": isinstance(part, PrintedPart),
    }
    timeline = timeline_of(version)
    if part:
        context |= _found(request, version)
    if part and part.shows_mark and place.mark:
        context["fate"] = fate_of(timeline, version, place.mark, timezone.now())
    return render(request, "library/version.html", about_document(timeline, version) | context)


@require_safe
def fate(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    """A fragment: what became of a passage, when no comparison is stored."""
    version, mark = access_version(request.user, key, number), parse_query(Place, request.GET).mark
    found = mark and fate_of(timeline_of(version), version, mark, timezone.now(), compare=True)
    return render(request, "library/fate.html", {"version": version, "fate": found})


@require_safe
def find(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    """A fragment: the spans that hold some words."""
    version = access_version(request.user, key, number)
    context = {"version": version, "as_printed": request.GET.get("view") == "original"}
    return render(request, "library/version.html#found", context | _found(request, version))


@require_safe
def set_aside(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    version = access_version(request.user, key, number)
    left_out = list_set_aside(version, parse_query(SetAsideFilter, request.GET), one_kind=True)
    context = about_document(timeline_of(version), version) | {"left_out": left_out}
    return render(request, "library/set_aside.html", context)


@require_safe
def original(request: SignedInRequest, key: str, number: int) -> FileResponse:
    return as_attachment(access_version(request.user, key, number))


def _found(request: SignedInRequest, version: Version) -> dict[str, object]:
    sought = parse_query(Sought, request.GET)
    if not sought.q.strip():
        return {}
    cursor = None if sought.cursor is None else str(sought.cursor)
    return {"sought": sought, "found": find_in(version, sought.q, cursor)}
