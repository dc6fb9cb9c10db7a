"""A workbook, sent while it is written.

The spreadsheet libraries finish a whole file before its first byte can leave, and take several
times as long. Rows of plain text need little of the format (ECMA-376, part 1).
"""

import re
from collections.abc import Iterable, Iterator
from io import RawIOBase
from itertools import chain
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from evalset.cases import Case
from evalset.exporters import xlsx_parts
from evalset.exporters.table import COLUMNS, row_of

LONGEST_CELL = 32_767  # Excel's limit, in UTF-16 units.
CUT = " [Cut to fit a cell. The other formats have all of it.]"

# Past either, the cases go on in another sheet. The second avoids ZIP64, which some cannot read.
MOST_ROWS, MOST_BYTES = 1_048_576, 2**30

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_ILLEGAL = r"\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"  # In XML, so they are written as _x000B_.
_SPECIAL = re.compile(rf"[&<>\r{_ILLEGAL}]|_(?=x[0-9A-Fa-f]{{4}}[_{_ILLEGAL}])")
_PLAIN = bytes(set(range(32, 256)) - set(b"&<>\xef")) + b"\t\n"  # U+FFFE starts with EF.


class _Outlet(RawIOBase):
    """A file that cannot seek, and holds only what has not been taken from it."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: Any) -> int:
        self.held += data
        return len(data)

    def take(self) -> bytes:
        taken, self.held = bytes(self.held), bytearray()
        return taken


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    outlet, rows, sheets = _Outlet(), map(row_of, cases), 0
    with ZipFile(outlet, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        while (first := next(rows, None)) or not sheets:
            sheets += 1
            with archive.open(xlsx_parts.sheet_path(sheets), "w") as sheet:
                for piece in _sheet(chain([first] if first else [], rows)):
                    sheet.write(piece)
                    if outlet.held:
                        yield outlet.take()
        for path, content in xlsx_parts.around(sheets).items():
            with archive.open(path, "w") as part:
                part.write(content.encode())
    yield outlet.take()


def _sheet(rows: Iterator[list[str]]) -> Iterator[bytes]:
    """Takes as many rows as one sheet holds."""
    yield xlsx_parts.sheet_start(COLUMNS).encode() + _row(1, [*COLUMNS], xlsx_parts.HEADING)
    size = 0
    for number, row in enumerate(rows, 2):
        yield (piece := _row(number, row, xlsx_parts.TEXT))
        size += len(piece)
        if number == MOST_ROWS or size > MOST_BYTES:
            break
    yield xlsx_parts.sheet_end(COLUMNS).encode()


def _row(number: int, texts: list[str], style: int) -> bytes:
    whole = "".join(texts)  # One look at a row is quicker than one at each cell.
    if len(whole) > LONGEST_CELL // 2:
        texts = [*map(_fitted, texts)]
    if not _is_plain(whole):
        texts = [text if _is_plain(text) else _SPECIAL.sub(_escaped, text) for text in texts]
    start = f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">'
    cells = "".join([f"{start}{text}</t></is></c>" if text else "<c/>" for text in texts])
    return f'<row r="{number}">{cells}</row>'.encode()


def _is_plain(text: str) -> bool:
    """Far quicker than a search for `_SPECIAL`, and errs only towards making one."""
    return "_x" not in text and not text.encode().translate(None, _PLAIN)


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(CUT))].decode("utf-16-le", "ignore") + CUT


def _escaped(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0]) or f"_x{ord(match[0]):04X}_"
