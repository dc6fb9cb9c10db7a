"""A cell as the same text, whichever program saved it."""

import re
import unicodedata
from datetime import date
from typing import Any

from openpyxl.utils.escape import unescape

_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # In a number format.
_CURRENCY = re.compile(r"(?<!\[)[$£¥€₹₩]|(?<=\[\$)[A-Z]{3}")
_DECIMALS = re.compile(r"\.(0{1,15})")


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
    return text.rstrip("\0").strip().removeprefix("\N{BYTE ORDER MARK}")


def text_of(cell: Any) -> str:
    """For a workbook's cell."""
    value = cell.value
    if isinstance(value, str):
        return tidy(unescape(value))
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if type(value) in (int, float):
        return _with_unit(value, _layout(cell))
    return "" if value is None else str(value)


def _layout(cell: Any) -> str:
    try:
        return str(cell.number_format)[:100].partition(";")[0]
    except IndexError:  # It names a style that the workbook lacks.
        return ""


def _with_unit(number: float, layout: str) -> str:
    """Typing 15% or $500 stores a bare number, and leaves the rest to the cell's format."""
    places = len(found[1]) if (found := _DECIMALS.search(layout)) else 0
    if "%" in _LITERAL.sub("", layout):
        return f"{number:.{places}%}"
    if sign := _CURRENCY.search(layout):
        amount = f"{number:{',' if ',' in layout else ''}.{places}f}"
        return f"{amount} {sign[0]}" if "#" in layout[: sign.start()] else f"{sign[0]}{amount}"
    return str(int(number) if float(number).is_integer() else number)
