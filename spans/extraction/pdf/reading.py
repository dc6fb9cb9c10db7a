"""The lines of each page, from the file's text layer."""

import ctypes
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw as pdfium

from spans.extraction.pdf.characters import Characters
from spans.extraction.pdf.document import opened
from spans.extraction.pdf.footnotes import link_footnotes
from spans.extraction.pdf.lines import Frame, Page
from spans.extraction.pdf.order import with_tables_in_rows
from spans.extraction.pdf.pictures import find_pictures
from spans.extraction.pdf.strikes import struck_ranges
from spans.extraction.pdf.words import drafts_of, storable

_BATCH = 50
_NOT_COMMENTS = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_WIDGET)


def read_pages(data: bytes, count: int) -> list[Page]:
    pages = []
    for first in range(1, count + 1, _BATCH):
        with opened(data) as document:  # pdfium keeps all that it has parsed until it is closed.
            numbers = range(first, min(first + _BATCH, count + 1))
            pages += [_read_page(document, number) for number in numbers]
    return pages


def declared_title(document: pypdfium2.PdfDocument) -> str:
    try:
        return storable(" ".join(document.get_metadata_value("Title").replace("\0", "").split()))
    except UnicodeDecodeError:
        return ""


def _read_page(document: pypdfium2.PdfDocument, number: int) -> Page:
    page = document[number - 1]
    box, rotation = page.get_bbox(), page.get_rotation()
    annotations = list(_annotations(page))
    left_out = [("comment", t) for kind, t in annotations if t and kind not in _NOT_COMMENTS]
    if any(kind == pdfium.FPDF_ANNOT_WIDGET for kind, _ in annotations):
        # What was typed into a form is not text of the page until it is merged in.
        pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
        page.close()
        page = document[number - 1]
    with closing(page):
        characters = Characters(page, box)
        drafts = drafts_of(characters)
        if struck := struck_ranges(page, characters, drafts):
            erased = (" ".join(characters.erase(*place).split()) for place in struck)
            left_out += [("deleted", storable(text)) for text in erased if text]
            drafts = drafts_of(characters)
        drafts = with_tables_in_rows(drafts)
        link_footnotes(drafts)
        width, height = max(box[2] - box[0], 1), max(box[3] - box[1], 1)
        if characters.turns % 2:
            width, height = height, width
        frame = Frame(number, width, height, (rotation // 90 - characters.turns) % 4)
        lines = [frame.line(draft) for draft in drafts]
        return Page(number, lines, *find_pictures(page, lines), left_out=tuple(left_out))


def _annotations(page: pypdfium2.PdfPage) -> Iterator[tuple[int, str]]:
    """The kind of each, and what was typed into it. That is in no text layer, even if it shows."""
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        size = pdfium.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
        buffer = (ctypes.c_ushort * (size // 2))()
        pdfium.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, size)
        subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)
        yield subtype, bytes(buffer).decode("utf-16-le", "replace").replace("\0", "").strip()
