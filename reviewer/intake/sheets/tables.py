"""Finding the table in a file: its worksheet or separator, its headings, and its columns."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from io import BufferedReader
from itertools import islice
from typing import Annotated, NamedTuple

from django.db.models import TextChoices
from openpyxl.utils import get_column_letter
from pydantic import Field

from reviewer.intake.sheets.columns import EVIDENCE, Holds, guess, lack
from reviewer.intake.sheets.grids import MOST_COLUMNS, Grid, Row, grids_of
from reviewer.intake.sheets.moments import DateOrder, order_shown_by
from reviewer.intake.sheets.shifts import shift_in
from reviewer.refusals import Invalid
from reviewer.schemas import Input, Name

LAST_HEADING_ROW = 50
FIRST_ROWS = 1000  # What guesses and previews are made from.


class Encoding(TextChoices):
    UTF_8 = "utf-8", "Unicode (UTF-8)"
    WESTERN = "cp1252", "Western European (Windows)"
    MACINTOSH = "mac-roman", "Western European (Mac)"
    DOS = "cp850", "Western European (DOS)"
    CENTRAL = "cp1250", "Central European"
    CYRILLIC = "cp1251", "Cyrillic"
    GREEK = "cp1253", "Greek"
    TURKISH = "cp1254", "Turkish"
    HEBREW = "cp1255", "Hebrew"
    ARABIC = "cp1256", "Arabic"
    BALTIC = "cp1257", "Baltic"
    JAPANESE = "cp932", "Japanese"
    SIMPLIFIED = "gb18030", "Chinese, simplified"
    TRADITIONAL = "big5", "Chinese, traditional"
    KOREAN = "cp949", "Korean"


class Layout(Input):
    """Whatever is left out is guessed. `columns` goes by letter; `heading_row` 0 means none."""

    worksheet: Name | None = None
    heading_row: Annotated[int, Field(ge=0, le=LAST_HEADING_ROW)] | None = None
    columns: Annotated[dict[Name, Holds], Field(max_length=MOST_COLUMNS)] = {}
    date_order: DateOrder | None = None
    encoding: Encoding | None = None


class Column(NamedTuple):
    letter: str
    heading: str
    holds: Holds
    example: str


@dataclass(frozen=True)
class Table:
    grid: Grid
    headings: Row
    columns: list[Column]
    date_order: DateOrder | None
    worksheets: list[str]
    rivals: list[str]  # Other worksheets that hold answers too.
    is_short: bool  # The first rows are all of it.

    @property
    def lack(self) -> str:
        return lack([column.holds for column in self.columns])

    @property
    def signature(self) -> str:
        """The same for tables with the same headings. Empty if it has none."""
        headings = [(x.letter, x.heading.casefold()) for x in self.columns if x.heading]
        return sha256(repr(headings).encode()).hexdigest() if headings else ""

    @property
    def has_dates(self) -> bool:
        return self.has(Holds.DATE)

    @property
    def has_evidence(self) -> bool:
        return any(map(self.has, EVIDENCE))

    def has(self, holds: Holds) -> bool:
        return any(column.holds == holds for column in self.columns)

    def rows(self) -> Iterator[Row]:
        separator, holds = self.grid.separator, [column.holds for column in self.columns]
        for row in _below(self.headings, self.grid):
            shift = separator and shift_in(row, self.headings, separator, holds)
            yield row._replace(fault=shift) if shift else row


def find_table(file: BufferedReader, layout: Layout) -> Table:
    grids = grids_of(file, layout.encoding)
    found = [(grid, _headings(grid, layout.heading_row)) for grid in grids]
    names = [grid.worksheet for grid in grids if grid.worksheet]
    chosen = [each for each in found if layout.worksheet in (None, each[0].worksheet)]
    if not chosen:
        raise Invalid(f"The file has no worksheet called {layout.worksheet!r}.")
    grid, headings = max(chosen, key=lambda each: _merit_among_grids(each[1]))
    if layout.heading_row == 0:
        headings = Row(0, [])

    first = [row.cells for row in islice(_below(headings, grid), FIRST_ROWS)]
    columns = _columns(headings.cells, first, layout.columns)
    dated = [at for at, column in enumerate(columns) if column.holds == Holds.DATE]
    dates = (cells[at] for cells in first for at in dated if at < len(cells))
    usable = [each.worksheet for each, row in found if not lack(guess(row.cells))]
    rivals = [name for name in usable if name != grid.worksheet]
    order = layout.date_order or order_shown_by(dates)
    return Table(grid, headings, columns, order, names, rivals, len(first) < FIRST_ROWS)


def _headings(grid: Grid, number: int | None) -> Row:
    """The row most like headings, which a title and notes may come before."""
    rows = list(islice(grid.rows(), number or LAST_HEADING_ROW))
    return max(rows[number - 1 :] if number else rows, key=_merit, default=Row(0, []))


def _merit(row: Row) -> tuple[bool, int, bool]:
    columns = guess(row.cells)
    known = len(set(columns) - {Holds.NOTHING})
    return not lack(columns), known, sum(map(bool, row.cells)) > 1


def _merit_among_grids(headings: Row) -> tuple[int, ...]:
    """Cut at the wrong separator, a row further down can look like headings too."""
    is_usable, *rest = _merit(headings)
    return is_usable, *rest, -headings.number if is_usable else 0, len(headings.cells)


def _below(headings: Row, grid: Grid) -> Iterator[Row]:
    """Without empty rows, and the headings again where two files were joined."""
    for row in islice(grid.rows(), headings.number, None):
        if row.fault or (any(row.cells) and row.cells != headings.cells):
            yield row


def _columns(headings: list[str], rows: list[list[str]], given: dict[str, Holds]) -> list[Column]:
    width = max(map(len, [headings, *rows]))
    headings = headings + [""] * (width - len(headings))
    letters = [get_column_letter(at + 1) for at in range(width)]
    if unknown := given.keys() - letters:
        raise Invalid(f"The table has no column {min(unknown)!r}. Name columns by their letters.")
    columns = []
    for at, (letter, holds) in enumerate(zip(letters, guess(headings), strict=True)):
        example = next((cells[at] for cells in rows if at < len(cells) and cells[at]), "")
        guessed = Holds.NOTHING if holds in given.values() and holds not in EVIDENCE else holds
        columns.append(Column(letter, headings[at], given.get(letter, guessed), example[:200]))
    return columns
