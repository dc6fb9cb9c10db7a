"""Pages and API calls that show a PDF's pages as printed."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET
from ninja import Query, Router
from pydantic import BaseModel

from reviewer.accounts.actors import Actor, SignedInRequest, TokenRequest
from reviewer.library.access import access_version
from reviewer.library.download import original_needed
from reviewer.refusals import Invalid, NotFound
from reviewer.schemas import Input, Offset, parse_query, refuse_unknown
from spans.extraction import Unreadable
from spans.extraction.pdf import PAGE_MEDIA_TYPE
from spans.pages import boxed_pages, picture_of

router = Router(tags=["Library"])


class Passage(Input):
    start: Offset = 0
    end: Offset


class BoxesOut(BaseModel):
    results: list[dict[str, int | float]]


@require_GET
def passage(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    """A fragment: the pages that a passage is on, with its words boxed."""
    version, place = access_version(request.user, key, number), parse_query(Passage, request.GET)
    context = {"version": version, "pages": boxed_pages(version, place.start, place.end)}
    return render(request, "library/printed.html", context)


@require_GET
def picture(request: SignedInRequest, key: str, number: int, page: int) -> HttpResponse:
    return _picture(request.user, key, number, page)


@router.get("/documents/{path:key}/versions/{int:number}/pages/{int:page}")
def get_picture(request: TokenRequest, key: str, number: int, page: int) -> HttpResponse:
    """A page of a PDF, as a JPEG picture."""
    return _picture(request.auth, key, number, page)


@router.get("/documents/{path:key}/versions/{int:number}/boxes", response=BoxesOut)
def get_boxes(request: TokenRequest, key: str, number: int, place: Query[Passage]) -> BoxesOut:
    """Boxes around a passage's words, as fractions of their page's picture."""
    refuse_unknown(request.GET, Passage.model_fields)
    pages = boxed_pages(access_version(request.auth, key, number), place.start, place.end)
    return BoxesOut(results=[box._asdict() for page in pages for box in page.boxes])


def _picture(actor: Actor, key: str, number: int, page: int) -> HttpResponse:
    version = access_version(actor, key, number)
    if not (version.is_ready and 1 <= page <= (version.extraction.pages or 0)):
        raise NotFound("page")
    try:
        with original_needed():
            return HttpResponse(picture_of(version, page), content_type=PAGE_MEDIA_TYPE)
    except Unreadable as cause:
        raise Invalid(str(cause)) from None
