"""Cells merged down a column. A workbook keeps their value in the first row alone."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from openpyxl.utils import column_index_from_string

from reviewer.intake.sheets.workbooks import Worksheet

MOST_MERGES = 500_000

_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")


class Merges:
    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet

    def begun_in(self, row: int, cells: Sequence[str]) -> dict[int, tuple[int, str]]:
        """The last row and the text of each, by its column's place."""
        begun = self._by_first_row.get(row, {})
        return {at: (last, cells[at]) for at, last in begun.items() if at < len(cells)}

    @cached_property
    def _by_first_row(self) -> dict[int, dict[int, int]]:
        merges: dict[int, dict[int, int]] = {}
        for letters, first, last in islice(self._sheet.find_all(_MERGE), MOST_MERGES):
            at = column_index_from_string(letters.decode()) - 1
            merges.setdefault(int(first), {})[at] = int(last)
        return merges
