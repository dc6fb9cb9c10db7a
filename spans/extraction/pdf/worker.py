"""Reads a PDF on standard input and prints its lines as JSON.

This runs as a script in a process of its own, because pdfium is not thread-safe and a damaged
file can crash it or never finish. It imports nothing from the project.
"""

import ctypes
import json
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

# pdfium gives a line-end hyphen as one of two special codes, and no line break after it.
_LINE_END_HYPHENS = "\x02\ufffe"
_WORD = re.compile(r"[^\s\x00\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_CONTROL = re.compile(r"[\x00-\x1f]")
_GLUED_DIGITS = re.compile(r"\d[.,]?\d{1,2}\W?$")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx", re.IGNORECASE)
_DEVICE_SIZE = 100_000


class Word(NamedTuple):
    """A range of the page's characters, and its box in points with the text turned upright."""

    start: int
    end: int
    left: float
    top: float
    right: float
    bottom: float


class PageReader:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._rect = pdfium.FS_RECTF()
        # Asking for the page's text at once gives indices that differ from those of the boxes.
        codes = (
            pdfium.FPDFText_GetUnicode(self._handle, index)
            for index in range(self._text_page.count_chars())
        )
        self._chars = "".join([chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes])
        self._turn = self._text_direction()

    def read(self) -> dict[str, Any]:
        lines = [self._describe(words) for words in self._lines()]
        # Looking for images is slow, and matters only where text may be missing.
        images = self._page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]) if len(lines) < 10 else ()
        return {"lines": lines, "has_image": any(True for _ in images)}

    def _text_direction(self) -> complex:
        """The quarter turn that most of the text has, as a unit vector."""
        step = len(self._chars) // 40 + 1
        matrices = [self._matrix(at) for at in range(0, len(self._chars), step) if self._inked(at)]
        turns = Counter(round(math.atan2(m.b, m.a) / (math.pi / 2)) % 4 for m in matrices)
        return (1, 1j, -1, -1j)[max(turns, key=turns.__getitem__, default=0)]

    def _inked(self, index: int) -> bool:
        return not self._chars[index].isspace()

    def _lines(self) -> Iterator[list[Word]]:
        line: list[Word] = []
        for word in self._words():
            if line and self._breaks_line(line[-1], word):
                yield line
                line = []
            line.append(word)
        if line:
            yield line

    def _words(self) -> Iterator[Word]:
        for found in _WORD.finditer(self._chars):
            start, end = found.span()
            if _GLUED_DIGITS.search(found[0]) and (mark := self._raised_digit(start, end)):
                yield self._word(start, mark)  # Or $500 with footnote 1 would read as $5001.
                start = mark
            yield self._word(start, end)

    def _raised_digit(self, start: int, end: int) -> int | None:
        for at in range(max(start + 1, end - 3), end):
            before, char = self._word(at - 1, at), self._word(at, at + 1)
            raised = before.bottom - char.bottom > 0.2 * (before.bottom - before.top)
            if raised and self._chars[at].isdigit():
                return at
        return None

    def _word(self, start: int, end: int) -> Word:
        rect = self._rect
        pdfium.FPDFText_GetLooseCharBox(self._handle, start, rect)
        left, bottom, right, top = rect.left, rect.bottom, rect.right, rect.top
        pdfium.FPDFText_GetLooseCharBox(self._handle, end - 1, rect)
        box = self._upright(
            min(left, rect.left),
            min(bottom, rect.bottom),
            max(right, rect.right),
            max(top, rect.top),
        )
        return Word(start, end, *box)

    def _upright(
        self, left: float, bottom: float, right: float, top: float
    ) -> tuple[float, float, float, float]:
        if self._turn == 1:
            return left, -top, right, -bottom
        a, b = complex(left, bottom) / self._turn, complex(right, top) / self._turn
        return min(a.real, b.real), -max(a.imag, b.imag), max(a.real, b.real), -min(a.imag, b.imag)

    def _breaks_line(self, previous: Word, word: Word) -> bool:
        height = min(previous.bottom - previous.top, word.bottom - word.top)
        level = min(previous.bottom, word.bottom) - max(previous.top, word.top) > 0.4 * height
        before = self._chars[previous.end - 1 : word.start]
        if "\n" in before or before[0] in _LINE_END_HYPHENS:
            return not (level and word.left > previous.left)  # pdfium also breaks at superscripts.
        sideways = word.left < previous.right and previous.left < word.right
        return not level and not sideways

    def _describe(self, words: list[Word]) -> dict[str, Any]:
        _, _, lefts, tops, rights, bottoms = zip(*words, strict=True)
        left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
        page_left, page_top, _, page_bottom = self._upright(*self._page.get_bbox())
        # The first word may be a bullet or a number, in a font of its own.
        body = words[1:] if len(words) > 1 and words[0].end - words[0].start < 3 else words
        samples = [word.start for word in (body[0], body[len(body) // 2], body[-1])]
        rightwards = sorted(words, key=lambda word: word.left)
        return {
            "text": _storable(" ".join(self._chars[word.start : word.end] for word in words)),
            "box": self._as_displayed(complex(left, -top), complex(right, -bottom)),
            "left": left - page_left,
            "top": top - page_top,
            "right": right - page_left,
            "bottom": bottom - page_top,
            "page_height": page_bottom - page_top,
            "size": max(map(self._font_size, samples)),
            "bold": all(map(self._is_bold, samples)),
            "gaps": [round(b.left - a.right, 1) for a, b in pairwise(rightwards)],
        }

    def _as_displayed(self, *corners: complex) -> list[float]:
        x, y = ctypes.c_int(), ctypes.c_int()
        xs, ys = [], []
        for corner in corners:
            point = corner * self._turn
            device = (0, 0, _DEVICE_SIZE, _DEVICE_SIZE, 0)
            pdfium.FPDF_PageToDevice(self._page, *device, point.real, point.imag, x, y)
            xs.append(x.value)
            ys.append(y.value)
        edges = (min(xs), min(ys), max(xs), max(ys))
        return [min(max(edge / _DEVICE_SIZE, 0.0), 1.0) for edge in edges]

    def _matrix(self, index: int) -> Any:
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        return matrix

    def _font_size(self, index: int) -> float:
        matrix = self._matrix(index)
        nominal: float = pdfium.FPDFText_GetFontSize(self._handle, index)
        return round(abs(nominal) * math.hypot(matrix.c, matrix.d), 1)

    def _is_bold(self, index: int) -> bool:
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        return bool(_BOLD_FONT.search(name.value)) or (
            pdfium.FPDFText_GetFontWeight(self._handle, index) >= 700
        )


def _storable(text: str) -> str:
    """Pair up surrogates, and show what has no character as the replacement character."""
    text = _CONTROL.sub("\ufffd", re.sub(f"[{_LINE_END_HYPHENS}]", "-", text))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _title(document: pypdfium2.PdfDocument) -> str:
    try:
        return _storable(" ".join(document.get_metadata_value("Title").replace("\0", "").split()))
    except UnicodeDecodeError:
        return ""


def _read_page(page: pypdfium2.PdfPage) -> dict[str, Any]:
    with closing(page):
        return PageReader(page).read()


def read_pdf(data: bytes, max_pages: int) -> dict[str, Any]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > max_pages:
                return {"error": "too_long"}
            return {"title": _title(document), "pages": [_read_page(page) for page in document]}
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        return {"error": "locked" if locked else "corrupt"}
    except MemoryError:
        return {"error": "crashed"}


def _limit_resources(seconds: int, memory: int) -> None:
    """The limit on processor time still holds if the parent is killed."""
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: memory, resource.RLIMIT_CORE: 0}
        for limit, value in limits.items():
            with suppress(ValueError, OSError):  # Already lower, or not offered by this system.
                resource.setrlimit(limit, (value, value))


if __name__ == "__main__":
    max_pages, seconds, memory = map(int, sys.argv[1:])
    _limit_resources(seconds, memory)
    sys.stdout.write(json.dumps(read_pdf(sys.stdin.buffer.read(), max_pages)))
