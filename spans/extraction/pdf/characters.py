"""A page's characters, as pdfium gives them: their codes, places and fonts."""

import ctypes
import math
import re
import struct
import sys
from collections import Counter

import pypdfium2
from pypdfium2 import raw as pdfium

from spans.extraction.pdf.lines import Edges

ERASED = "\uffff"  # Holds the place of a character that is left out.

_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx", re.IGNORECASE)
_ITALIC_FONT = re.compile(rb"italic|oblique|cmti|-it$", re.IGNORECASE)
_RECT = struct.Struct("4f")


class Characters:
    """An index into `text` is the index of that character's box and font."""

    def __init__(self, page: pypdfium2.PdfPage, page_box: Edges) -> None:
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._rect = pdfium.FS_RECTF()
        self._font = ctypes.create_string_buffer(128)
        self._page_box = page_box
        self.text = self._read_text()
        self.turns = self._text_direction()

    def erase(self, start: int, end: int) -> str:
        """Take these characters out of the text, and give them."""
        erased = self.text[start:end]
        self.text = self.text[:start] + ERASED * len(erased) + self.text[end:]
        return erased.replace(ERASED, "")

    def box(self, index: int) -> Edges:
        """From the page's top left corner, once its text is turned upright."""
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, self._rect)
        left, top, right, bottom = _RECT.unpack(self._rect)
        x0, y0, x1, y1 = self._page_box
        if self.turns == 0:
            return left - x0, y1 - top, right - x0, y1 - bottom
        if self.turns == 1:
            return bottom - y0, left - x0, top - y0, right - x0
        if self.turns == 2:
            return x1 - right, bottom - y0, x1 - left, top - y0
        return y1 - top, x1 - right, y1 - bottom, x1 - left

    def size(self, index: int) -> float:
        matrix = self._matrix(index)
        nominal: float = pdfium.FPDFText_GetFontSize(self._handle, index)
        return max(0.1, round(abs(nominal) * math.hypot(matrix.c, matrix.d), 1))

    def is_bold(self, index: int) -> bool:
        return bool(_BOLD_FONT.search(self._font_name(index))) or (
            pdfium.FPDFText_GetFontWeight(self._handle, index) >= 700
        )

    def is_italic(self, index: int) -> bool:
        return bool(_ITALIC_FONT.search(self._font_name(index)))

    def is_upright(self, index: int) -> bool:
        return self._turns_at(index) == self.turns

    def _read_text(self) -> str:
        count = self._text_page.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(self._handle, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * written].decode("utf-16-le", "surrogatepass")
        # Asking for all at once is far quicker, but may drop characters and so shift the indices.
        if not written == len(text) == count:
            return "".join(map(self._character, range(count)))
        # It also gives one code for both a line-end hyphen and a character with no meaning.
        return re.sub("\ufffe", lambda found: self._character(found.start()), text)

    def _character(self, index: int) -> str:
        code = pdfium.FPDFText_GetUnicode(self._handle, index)
        return chr(code) if code <= sys.maxunicode else "\ufffd"

    def _text_direction(self) -> int:
        """The anticlockwise quarter turns that most of the text has."""
        samples = range(0, len(self.text), len(self.text) // 40 + 1)
        turns = Counter(self._turns_at(at) for at in samples if not self.text[at].isspace())
        return max(turns, key=turns.__getitem__, default=0)

    def _turns_at(self, index: int) -> int:
        matrix = self._matrix(index)
        return round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4

    def _matrix(self, index: int) -> pdfium.FS_MATRIX:
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        return matrix

    def _font_name(self, index: int) -> bytes:
        self._font.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return self._font.value
