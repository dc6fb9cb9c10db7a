"""Opening a PDF. Do so only in an isolated process: pdfium is not thread-safe."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2
from pypdfium2 import raw as pdfium

from spans.extraction.result import Unreadable

MAX_PAGES = 2000


@contextmanager
def opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise Unreadable(f"The PDF has too many pages: the limit is {MAX_PAGES:,}.")
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Unreadable(
                "The PDF is password-protected. Upload a copy without the password."
            ) from error
        raise Unreadable("The PDF is corrupt, or the file is not a PDF.") from error
