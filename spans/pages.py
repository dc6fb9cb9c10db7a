"""A PDF's pages as they were printed: a picture of each, and boxes around a passage."""

from collections import defaultdict
from dataclasses import dataclass

import orjson

from spans import originals
from spans.extraction.pdf import Box, boxes_for, ocr, page_list, render_page
from spans.extraction.result import PageRun
from spans.files import StoredFile
from spans.models import Page, Version

MOST_PAGES_SHOWN = 6


@dataclass(frozen=True)
class BoxedPage:
    number: int
    boxes: list[Box]


def boxed_pages(version: Version, start: int, end: int) -> list[BoxedPage]:
    """Each page that the passage is printed on."""
    pages = Page.objects.filter(version=version, start__lt=end, end__gt=start).order_by("number")
    boxes = defaultdict(list)
    for runs in pages.values_list("runs", flat=True)[:MOST_PAGES_SHOWN]:
        for box in boxes_for((PageRun(*row) for row in orjson.loads(runs)), start, end):
            boxes[box.page].append(box)
    return [BoxedPage(number, its_boxes) for number, its_boxes in boxes.items()]


def picture_of(version: Version, page: int) -> bytes:
    """Drawing one takes about half a second, so it is kept. The folder may be emptied at will."""
    file = StoredFile(f"{originals.pictures_folder(version.sha256)}/{page}.jpg")
    try:
        return file.read()
    except FileNotFoundError:
        picture = render_page(originals.read(version.sha256), page)
        file.write(picture)
        if not originals.file_of(version.sha256).exists():  # It was purged meanwhile.
            file.delete()
        return picture


def missing_text(pages: list[int]) -> str:
    """A warning, so that a document is never silently incomplete."""
    advice = "" if ocr.is_installed() else f" {ocr.HOW_TO_INSTALL}"
    return f"No text was read from {page_list(pages)}, so nothing there can be cited.{advice}"
