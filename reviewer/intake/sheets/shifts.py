"""Rows of a text file whose cells have moved, for a separator or a quotation mark out of place."""

import re
from collections.abc import Sequence
from itertools import pairwise

from reviewer.intake.sheets.columns import SAID, Holds
from reviewer.intake.sheets.grids import Row

_REMEDY = "Put quotation marks around any cell that holds the separator."
_PUNCTUATION = (",", ";")
_AMOUNT = re.compile(r"[$£€¥]\d{1,3},\d{3}\b")


def shift_in(row: Row, headings: Row, separator: str, columns: Sequence[Holds]) -> str:
    """Why its cells cannot be trusted to stand under their headings, if they cannot."""
    if not (width := len(headings.cells)):
        return ""
    if any(row.cells[width:]) or (len(row.cells) > width and _gains_a_cell(row, separator)):
        return f"It has more cells than there are headings. {_REMEDY}"
    if separator == "\t" and _joins_cells(row, width):
        return "A quotation mark joins several cells or rows. Remove it, or save the file as .xlsx."
    if separator in _PUNCTUATION and f"{separator} " not in headings.line:
        for holds, (before, after) in zip(columns, pairwise(row.cells), strict=False):
            if holds in SAID and _cuts_a_sentence(row.line, before[-40:], separator, after[:40]):
                return f"A sentence runs on from one cell into the next. {_REMEDY}"
    return ""


def _gains_a_cell(row: Row, separator: str) -> bool:
    """An empty cell too many is harmless, unless a separator was meant as punctuation."""
    spaced = (f"{a[-40:]}{separator} {b[:40]}" for a, b in pairwise(row.cells) if a and b)
    return separator in _PUNCTUATION and any(each in row.line for each in spaced)


def _cuts_a_sentence(line: str, before: str, separator: str, after: str) -> bool:
    """In a row that stops short of its last cells, no count shows it."""
    if before[-1:].isalnum() and after[:1].islower():
        return f"{before}{separator} {after}" in line
    joined = f"{before}{separator}{after}"
    cuts_an_amount = any(x.start() < len(before) < x.end() for x in _AMOUNT.finditer(joined))
    return cuts_an_amount and joined in line


def _joins_cells(row: Row, width: int) -> bool:
    """Many programs write tabs without quoting anything. Each line is then a whole row."""
    if not any("\t" in cell for cell in row.cells):
        return False
    lines = [line for line in row.line.split("\n") if line]
    # With only two columns, a list whose bullets are followed by tabs looks the same.
    is_list = len(row.cells) == width == 2 and not all("?" in line for line in lines)
    return not is_list and all(line.count("\t") + 1 == width for line in lines)
