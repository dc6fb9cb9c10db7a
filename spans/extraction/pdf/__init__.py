"""PDF: its text with the place of every word, and its pages as pictures."""

from dataclasses import replace
from itertools import groupby

from spans.extraction.isolation import LIMITS, isolated
from spans.extraction.pdf import ocr
from spans.extraction.pdf.assembly import assemble
from spans.extraction.pdf.boxes import Box, boxes_for
from spans.extraction.pdf.document import opened
from spans.extraction.pdf.images import PAGE_MEDIA_TYPE, render_page
from spans.extraction.pdf.paragraphs import usual_size
from spans.extraction.pdf.reading import declared_title, read_pages
from spans.extraction.result import Extracted, Unreadable

__all__ = [
    "MAX_SECONDS",
    "PAGE_MEDIA_TYPE",
    "Box",
    "boxes_for",
    "extract_pdf",
    "page_list",
    "render_page",
]

MAX_SECONDS = LIMITS.seconds + ocr.limits_for(ocr.MAX_PAGES).seconds

_STAMP_LENGTH = 100


def extract_pdf(data: bytes) -> Extracted:
    extracted = isolated(_extract, data, [])
    advice = ocr.HOW_TO_INSTALL
    # Only a file that proves to need OCR is given the far longer time that OCR takes.
    if (scans := _unread_pages(extracted)) and ocr.is_installed():
        limits = ocr.limits_for(len(scans))
        extracted = isolated(_extract, data, scans[: ocr.MAX_PAGES], limits=limits)
        advice = "OCR found nothing legible."
    unread = _unread_pages(extracted)
    only_stamps = len(unread) == extracted.pages and _at_most_stamps(extracted)
    if unread and (only_stamps or not extracted.blocks):
        raise Unreadable(f"The PDF has no text layer on {page_list(unread)}. {advice}")
    return extracted


def page_list(pages: list[int]) -> str:
    """Such as "page 4" or "pages 1–3, 7"."""
    runs = [
        [page for _, page in run]
        for _, run in groupby(enumerate(pages), key=lambda pair: pair[1] - pair[0])
    ]
    ranges = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"{'pages' if len(pages) > 1 else 'page'} {', '.join(ranges)}"


def _extract(data: bytes, scans: list[int]) -> Extracted:
    with opened(data) as document:
        title, pages = declared_title(document), read_pages(data, len(document))
    for number in scans:
        size = usual_size([line for page in pages for line in page.lines])
        with opened(data) as document:
            pages[number - 1] = ocr.recognise(document[number - 1], pages[number - 1], size)
    recognised = [number for number in scans if not pages[number - 1].scanned]
    return replace(assemble(pages, title), ocr_pages=recognised)


def _unread_pages(extracted: Extracted) -> list[int]:
    unread = (part.page for part in extracted.set_aside if part.kind == "page_without_text")
    return sorted(filter(None, unread))


def _at_most_stamps(extracted: Extracted) -> bool:
    return len(extracted.text) <= _STAMP_LENGTH * (extracted.pages or 0)
