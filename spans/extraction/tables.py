"""Tables as one block a row, with each cell in its column."""

from dataclasses import dataclass

from spans.extraction.writer import Writer

# Merged cells multiply text, so these keep a small file from making a huge one.
_MAX_MERGED_COLUMNS = 64
_MAX_MERGED_ROWS = 500
_MAX_REPEATED_LENGTH = 200


@dataclass
class _Cell:
    columns: int
    last_row: int
    first_run: int
    end_run: int | None = None


class Table:
    """A row is cited alone, so a cell merged over several rows is repeated in each."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._latest: dict[int, _Cell] = {}  # By column.
        self._cell: _Cell | None = None
        self._row = self._column = 0

    def begin_row(self, *, header: bool) -> None:
        self._end_cell()
        self._writer.begin("header_row" if header else "row")
        self._row, self._column, self._cell = self._row + 1, 0, None

    def end_row(self) -> None:
        self._continue_merged_cells()
        self._writer.begin("paragraph")

    def begin_cell(self, columns: int = 1, rows: int = 1) -> None:
        self._continue_merged_cells()
        columns = max(1, min(columns, _MAX_MERGED_COLUMNS))
        cell = _Cell(columns, self._row + min(rows, _MAX_MERGED_ROWS) - 1, len(self._writer.runs))
        if self._column < _MAX_MERGED_COLUMNS:
            self._latest[self._column] = cell
        self._enter(cell)

    def continue_cell_above(self) -> None:
        self._end_cell()
        cell = self._latest.get(self._column)
        if cell is None:
            self.begin_cell()
            return
        self._enter(cell)
        runs = self._writer.runs[cell.first_run : cell.end_run]
        if runs and runs[-1].end - runs[0].start <= _MAX_REPEATED_LENGTH:
            self._writer.repeat(runs)

    def _continue_merged_cells(self) -> None:
        self._end_cell()
        while (above := self._latest.get(self._column)) and above.last_row >= self._row:
            self.continue_cell_above()

    def _enter(self, cell: _Cell) -> None:
        if self._cell:
            self._writer.separate(" | " * self._cell.columns)
        self._cell = cell
        self._column += cell.columns

    def _end_cell(self) -> None:
        if self._cell and self._cell.end_run is None:
            self._cell.end_run = len(self._writer.runs)
