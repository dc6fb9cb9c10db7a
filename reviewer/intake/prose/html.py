"""An answer in HTML, read as the Markdown that would look the same. Every offset is kept.

Only tags that lay text out are read. Any other, and a link's, stays in its claim to be seen.
"""

import re
from typing import NamedTuple

from reviewer.intake.prose.markers import CODE
from reviewer.review.asides import BLOCK_TAGS, INLINE_TAGS

BLANK = "\0"  # Where a tag stood. No text that is sent can hold one.
DEEPEST = 8
WIDEST = 50

_PIECE = re.compile(
    rf"{CODE}|[\r\n|]|(?P<inline></?(?:{INLINE_TAGS})>)"
    r"|(?P<title><p>(?=<(?:b|strong)>[^<.!]{1,200}</(?:b|strong)>:?</p>))"
    rf"|<(?P<closing>/)?(?P<name>{BLOCK_TAGS})"
    # An attribute that shows words or runs a script keeps its tag in the claim.
    r"""(?: +(?!title|aria-label|on)[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|\w+))* */?>""",
    re.IGNORECASE,
)
_SPAN = re.compile(r"""(col|row)span=["']?([1-9]\d{0,3})""", re.IGNORECASE)


class Markdown(NamedTuple):
    text: str  # As long as the answer's.
    labels: dict[int, str]  # Such as "- ", by the start of a line. It is for the next words.
    rules: set[int]  # The starts of the lines that follow a table's header.
    skips: dict[int, int]  # By the start of a cell, the columns before it that others reach over.


def as_markdown(text: str) -> Markdown:
    layout = _Layout()
    shown = _PIECE.sub(lambda piece: layout.read(piece).ljust(len(piece[0]), BLANK), text)
    return Markdown(shown, layout.labels, layout.rules, layout.skips)


class _Layout:
    def __init__(self) -> None:
        self.labels: dict[int, str] = {}
        self.rules: set[int] = set()
        self.skips: dict[int, int] = {}
        self._depth = self._row = self._column = 0
        self._filled_to: dict[int, int] = {}  # The last row that a cell reaches, by column.
        self._cells: list[str] | None = None  # The tags of those so far, while in a row.

    def read(self, piece: re.Match[str]) -> str:
        if piece["code"] or piece["inline"]:
            return piece["code"] or ""
        name, opens = (piece["name"] or "").lower(), not piece["closing"]
        next_line = piece.start() + 1
        if name in ("tr", "table"):
            if self._cells and set(self._cells) == {"th"}:
                self.rules.add(next_line)
            self._cells = [] if opens and name == "tr" else None
            self._row, self._column = self._row + opens, 0
            if name == "table":
                self._filled_to.clear()
        elif self._cells is not None:
            return self._in_row(piece, name if opens else "")
        elif name in ("ul", "ol"):
            self._depth = max(self._depth + (1 if opens else -1), 0)
        elif name == "li":
            self.labels[next_line] = " " * min(self._depth, DEEPEST) + "- " if opens else ""
        elif piece["title"] or name[1:].isdigit():
            self.labels[next_line] = "# " if opens else ""
        return "\n" if name or piece["title"] else piece[0]

    def _in_row(self, piece: re.Match[str], opened: str) -> str:
        assert self._cells is not None
        if opened not in ("th", "td"):
            return "¦" if piece[0] == "|" else " "  # A bar would end the cell.
        self._cells.append(opened)
        self._place(piece)
        return "| "

    def _place(self, cell: re.Match[str]) -> None:
        """Keeps each cell under its own header, where others span rows or columns."""
        first = self._column
        while self._filled_to.get(first, -1) >= self._row:
            first += 1
        self.skips[cell.start()], self._column = first - self._column, first + 1
        spans = {way.lower(): int(count) for way, count in _SPAN.findall(cell[0])}
        for column in range(first, min(first + spans.get("col", 1), WIDEST)):
            self._filled_to[column] = self._row + spans.get("row", 1) - 1
