"""The part of a version that the reader shows: some text, or a page or two as printed."""

from dataclasses import dataclass
from typing import Literal

from reviewer.library.outline import Entry, outline_around
from reviewer.refusals import Invalid
from reviewer.schemas import Input, Offset
from spans.context import DistantPart, load_distant_parts
from spans.excerpts import SURROUNDINGS, Block, Excerpt, load_excerpts
from spans.lines import Range
from spans.models import Page, Span, Version
from spans.pages import BoxedPage, boxed_pages

READER_PAGE = 12_000  # Characters.


class Place(Input):
    """The passage that a link points to, and where the reader has gone since."""

    start: Offset | None = None
    end: Offset | None = None
    at: Offset | None = None
    page: Offset | None = None
    view: Literal["text", "original"] = "text"

    @property
    def mark(self) -> Range | None:
        if self.start is None or self.end is None or self.start >= self.end:
            return None
        return self.start, self.end


@dataclass(frozen=True)
class TextPart:
    at: int
    page: int | None
    outline: list[Entry]
    shows_mark: bool
    blocks: list[Block]
    distant_parts: list[DistantPart]
    ocr_pages: list[int]
    earlier: int | None
    later: int | None


@dataclass(frozen=True)
class PrintedPart:
    page: int
    outline: list[Entry]
    shows_mark: bool
    pages: list[BoxedPage]
    ocr_pages: list[int]
    earlier: int | None
    later: int | None


def load_part(version: Version, place: Place) -> TextPart | PrintedPart:
    pages = version.extraction.pages
    if pages and place.page is not None and not 1 <= place.page <= pages:
        raise Invalid(f"This version has no page {place.page}. Its last is page {pages}.")
    if pages and place.view == "original":
        return _printed(version, place, last=pages)
    return _text(version, place)


def _text(version: Version, place: Place) -> TextPart:
    mark, spans = place.mark or (0, 0), Span.objects.filter(version=version)
    starts = spans.order_by("start").values_list("start", flat=True)
    if place.at is not None:
        wanted = place.at
    elif place.page and version.extraction.pages:
        wanted = _range_of(version, place.page)[0]
    else:
        wanted = max(mark[0] - SURROUNDINGS, 0)
    # The span that is there, or the last one for a place beyond the end.
    before = starts.filter(start__lte=wanted).last()
    first = starts[0] if before is None else before
    end = max(first, wanted) + READER_PAGE
    (window,) = load_excerpts([(version.id, (first, end))], before=0, after=0)
    excerpt = Excerpt(window.lines, mark)
    focus = (excerpt.marked or excerpt.lines)[0]
    pages = {line.page for line in excerpt.lines}
    return TextPart(
        at=wanted,
        page=focus.page if excerpt.marked else place.page or focus.page,
        outline=outline_around(version.id, first, end, current=focus.start),
        shows_mark=bool(excerpt.marked),
        blocks=excerpt.blocks_by_span(),
        distant_parts=load_distant_parts([excerpt])[0],
        ocr_pages=[page for page in version.extraction.ocr_pages if page in pages],
        earlier=max(first - READER_PAGE, 0) if before else None,
        later=starts.filter(start__gt=end).first(),
    )


def _printed(version: Version, place: Place, *, last: int) -> PrintedPart:
    boxed = boxed_pages(version, *place.mark) if place.mark else []
    if place.page or not boxed:
        number = place.page or 1
        boxed = [page for page in boxed if page.number == number] or [BoxedPage(number, [])]
    first, final = boxed[0].number, boxed[-1].number
    start, end = _range_of(version, first)
    current = place.start if boxed[0].boxes and place.start else start
    if place.at is not None and start <= place.at <= end:
        current = place.at
    return PrintedPart(
        page=first,
        outline=outline_around(version.id, start, end, current=current),
        shows_mark=bool(boxed[0].boxes),
        pages=boxed,
        ocr_pages=[page for page in version.extraction.ocr_pages if first <= page <= final],
        earlier=first - 1 if first > 1 else None,
        later=final + 1 if final < last else None,
    )


def _range_of(version: Version, page: int) -> Range:
    """For a page without text, that of the next page with some, or else of the last."""
    ranges = Page.objects.filter(version=version).order_by("number").values_list("start", "end")
    return ranges.filter(number__gte=page).first() or ranges.last() or (0, 0)
