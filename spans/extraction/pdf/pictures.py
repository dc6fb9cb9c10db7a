"""What a page draws besides text, since any of it may be words that the text layer lacks."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from spans.extraction.pdf.lines import Line

_LARGE = 0.2  # Of the page's area.
_MAX_STAMP = 400  # Characters between the margins: a filing stamp or a caption.
_MIN_OUTLINES = 30  # Paths on a page without text, which may be letters turned into curves.


class Pictures(NamedTuple):
    scanned: bool
    illustrated: bool


def find_pictures(page: pypdfium2.PdfPage, lines: list[Line]) -> Pictures:
    handle = page.raw
    top = (
        pdfium.FPDFPage_GetObject(handle, i) for i in range(pdfium.FPDFPage_CountObjects(handle))
    )
    drawn = list(_flattened(top, 1))
    area = sum(scale * _area(o) for kind, o, scale in drawn if kind == pdfium.FPDF_PAGEOBJ_IMAGE)
    if not lines:
        return Pictures(scanned=area > 0 or len(drawn) >= _MIN_OUTLINES, illustrated=False)
    width, height = page.get_size()
    texts = (o for kind, o, _ in drawn if kind == pdfium.FPDF_PAGEOBJ_TEXT)
    if area < _LARGE * width * height or any(map(_is_invisible, texts)):
        return Pictures(scanned=False, illustrated=False)
    characters = sum(len(line.text) for line in lines if 0.1 < line.top / line.page_height < 0.9)
    return Pictures(scanned=characters <= _MAX_STAMP, illustrated=characters > _MAX_STAMP)


def _flattened(objects: Iterable[Any], scale: float) -> Iterator[tuple[int, Any, float]]:
    """Each object's kind, its handle, and the factor by which enclosing forms scale its area."""
    for handle in objects:
        kind = pdfium.FPDFPageObj_GetType(handle)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            count = pdfium.FPDFFormObj_CountObjects(handle)
            inner = [pdfium.FPDFFormObj_GetObject(handle, index) for index in range(count)]
            yield from _flattened(inner, scale * _area(handle))
        else:
            yield kind, handle, scale


def _area(handle: Any) -> float:
    """Of the unit square, which an image fills, under the object's matrix."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(handle, matrix)
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def _is_invisible(text: Any) -> bool:
    """That is how a scanner's own OCR lays its text over the picture."""
    return bool(pdfium.FPDFTextObj_GetTextRenderMode(text) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
