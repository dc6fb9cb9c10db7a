from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviewer.accounts.actors import SignedInRequest
from reviewer.library.access import access_version
from reviewer.library.download import as_attachment
from reviewer.library.finding import find_in
from reviewer.library.reader import Place, PrintedPart, load_part
from reviewer.library.set_aside import SetAsideFilter, list_set_aside
from reviewer.library.views.frame import about_version
from reviewer.schemas import Input, Offset, Text, parse_query
from spans.models import Version


class Sought(Input):
    q: Text = ""
    cursor: Offset | None = None


@require_safe
def version(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    version, place = access_version(request.user, key, number), parse_query(Place, request.GET)
    part = load_part(version, place) if version.is_ready else None
    context: dict[str, object] = {
        "place": place,
        "part": part,
        "as_printed": isinstance(part, PrintedPart),
    }
    if part:
        context |= _found(request, version)
    return render(request, "library/version.html", about_version(version) | context)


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
    context = about_version(version) | {"left_out": left_out}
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
