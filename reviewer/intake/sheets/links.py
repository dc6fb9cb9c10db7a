"""The addresses of linked cells. A workbook lists them after its rows, and in another part."""

import re
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from openpyxl.utils import column_index_from_string

from reviewer.intake.sheets.workbooks import Worksheet

MOST_LINKS = 500_000

_LINK = re.compile(rb"<(?:\w{1,20}:)?hyperlink(\s[^<>]*)>")
_CELLS = re.compile(rb"""\sref=["']([A-Z]{1,3})(\d{1,7})(?::[A-Z]{1,3}(\d{1,7}))?["']""")
_TARGET = re.compile(rb"""\s\w{1,20}:id=["']([\w.-]+)["']""")
_FRAGMENT = re.compile(rb"""\slocation=["']([\w./=-]{1,200})["']""")


class Link(NamedTuple):
    last_row: int  # One that was filled down a column is listed once.
    page: str
    fragment: str

    @property
    def address(self) -> str:
        return f"{self.page}#{self.fragment}" if self.fragment else self.page


class Links:
    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet

    def begun_in(self, row: int) -> dict[int, Link]:
        """By their columns' places."""
        return self._by_first_row.get(row, {})

    @cached_property
    def _by_first_row(self) -> dict[int, dict[int, Link]]:
        links: dict[int, dict[int, Link]] = {}
        pages = self._sheet.linked_pages()
        for (tag,) in islice(self._sheet.find_all(_LINK), MOST_LINKS) if pages else ():
            cells, target, fragment = (x.search(tag) for x in (_CELLS, _TARGET, _FRAGMENT))
            if cells and target and (page := pages.get(target[1].decode())):
                at = column_index_from_string(cells[1].decode()) - 1
                first, last = int(cells[2]), int(cells[3] or cells[2])
                link = Link(last, page, fragment[1].decode() if fragment else "")
                links.setdefault(first, {})[at] = link
        return links
