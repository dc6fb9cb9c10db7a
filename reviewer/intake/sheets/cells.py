"""A cell as the same text, whichever program saved it."""

import re
import unicodedata
from datetime import date
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

from openpyxl.utils.escape import unescape

LONGEST_ADDRESS = 2**12  # Twice what Excel allows.

_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # In a number format.
_CURRENCY = re.compile(r"(?<!\[)[$£¥€₹₩]|(?<=\[\$)[A-Z]{3}")
_DECIMALS = re.compile(r"\.(0{1,15})")
_WEB_ADDRESS = re.compile(r"https?://\S[\S ]*", re.IGNORECASE)


class Uncalculated(str):
    """A formula that was saved without a value, as scripts save them."""


class Linked(str):
    address: str


def linked(text: str, address: str) -> str:
    """Only the web can be a source's address."""
    if len(address) > LONGEST_ADDRESS or not _WEB_ADDRESS.fullmatch(address):
        return text
    cell = Linked(text)
    cell.address = address.replace(" ", "%20")
    return cell


def tidy(text: str) -> str:
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
    return text.rstrip("\0").strip().removeprefix("\N{BYTE ORDER MARK}")


def text_of(cell: Any, address: str) -> str:
    """For a workbook's cell, and the address that the workbook lists for it, if any."""
    if isinstance(cell.value, Uncalculated):
        return cell.value
    address = cell.value.address if isinstance(cell.value, Linked) else address
    text = _shown(cell)
    return linked(text, address) if text and address else text


def _shown(cell: Any) -> str:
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
        return _rounded(number, f".{places}%")
    if sign := _CURRENCY.search(layout):
        amount = _rounded(abs(number), f"{',' if ',' in layout else ''}.{places}f")
        shown = f"{amount} {sign[0]}" if "#" in layout[: sign.start()] else f"{sign[0]}{amount}"
        return f"-{shown}" if number < 0 else shown
    return str(int(number) if float(number).is_integer() else number)


def _rounded(number: float, layout: str) -> str:
    """A spreadsheet shows 12.5% as 13%, where Python would round to the even 12%."""
    with localcontext(rounding=ROUND_HALF_UP):
        return format(Decimal(str(number)), layout)
