"""A table's rows, gathered into those that make up each answer."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from reviewer.intake.sheets.cells import Uncalculated
from reviewer.intake.sheets.columns import EVIDENCE, SAID, Holds
from reviewer.intake.sheets.grids import Row
from reviewer.intake.sheets.tables import Table

_OCCASION = (Holds.QUESTION, Holds.ANSWER, Holds.DATE, Holds.MODEL, Holds.REQUESTER)
_BEGINNING = (Holds.QUESTION, Holds.ANSWER, Holds.ID)
_IDS = (Holds.ID, Holds.REQUESTER)
_AS_FLOAT = re.compile(r"^(\d+)\.0$")  # As pandas writes a column of numbers that has a gap.
_FORMULA_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)")
_NO_VALUE = {"-", "–", "—", "n/a", "#n/a", "none", "null", "nan", "nat"}


@dataclass
class Record:
    """One row, by what its cells hold."""

    number: int
    fault: str
    values: dict[Holds, str] = field(default_factory=dict)
    evidence: list[tuple[Holds, str]] = field(default_factory=list)

    def __getitem__(self, holds: Holds) -> str:
        return self.values.get(holds, "")


def gathered(table: Table, most_rows: int | None = None) -> Iterator[list[Record]]:
    def records() -> Iterator[Record]:
        return (_record(table, row) for row in islice(table.rows(), most_rows))

    if not table.has(Holds.CLAIM):
        yield from _with_further_passages(records())
        return
    # A sorted sheet parts an answer's claims. Knowing where each ends, none is held for longer.
    last_rows = {hash(key): record.number for key, record in _keyed(records())}
    unfinished: dict[object, list[Record]] = {}
    for key, record in _keyed(records()):
        unfinished.setdefault(key, []).append(record)
        if last_rows[hash(key)] == record.number:
            yield unfinished.pop(key)


def _record(table: Table, row: Row) -> Record:
    record, cells = Record(row.number, row.fault), _unmerged(table, row)
    for column, cell in zip(table.columns, cells, strict=False):
        if column.holds == Holds.NOTHING:
            continue
        if column.holds not in SAID and cell.lower() in _NO_VALUE:
            cell = ""
        if _FORMULA_ERROR.fullmatch(cell):
            record.fault = f"Column {column.letter} holds the formula error {cell}."
        elif isinstance(cell, Uncalculated):
            record.fault = (
                f"Column {column.letter} holds a formula with no saved value. Open the workbook "
                "in a spreadsheet program, and save it again."
            )
        elif column.holds in EVIDENCE:
            record.evidence.append((column.holds, cell))
        elif cell and column.holds in _IDS:
            record.values[column.holds] = _AS_FLOAT.sub(r"\1", cell)
        elif cell:
            record.values[column.holds] = cell
    # A row may stop short of its last empty cells.
    missing = table.columns[len(cells) :]
    record.evidence += [(column.holds, "") for column in missing if column.holds in EVIDENCE]
    return record


def _unmerged(table: Table, row: Row) -> list[str]:
    """A row that continues the answer above takes only evidence from cells merged into it."""
    if not row.merged:
        return row.cells
    holds = [column.holds for column in table.columns]
    cells = row.cells + [""] * (len(holds) - len(row.cells))
    begins = any(cell and each in _BEGINNING for each, cell in zip(holds, cells, strict=False))
    for at, text in row.merged:
        if at < len(holds) and (begins or holds[at] in EVIDENCE):
            cells[at] = cells[at] or text
    return cells


def _keyed(records: Iterable[Record]) -> Iterator[tuple[object, Record]]:
    """A claim with no question or id, as under merged cells, goes with the one above."""
    key: object = None
    for record in records:
        if record.fault and not record.values:
            key = record.number  # It may have begun another answer.
        elif record[Holds.ID]:
            key = record[Holds.ID]
        elif record[Holds.QUESTION]:
            key = tuple(record[holds] for holds in _OCCASION)
        yield key, record


def _with_further_passages(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Some exports give each passage a row, with the answer repeated or left blank."""
    rows: list[Record] = []
    for record in records:
        adds_passage = (
            rows
            and not record.fault
            and record.values in ({}, rows[0].values)
            and any(cell for _, cell in record.evidence)
            and record.evidence != rows[0].evidence
        )
        if rows and not adds_passage:
            yield rows
            rows = []
        rows.append(record)
    if rows:
        yield rows
