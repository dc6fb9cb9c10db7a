"""What a topic is made of. Its page, its downloads and the API all present the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from django.http import StreamingHttpResponse

from reviewer.refusals import NotFound
from reviewer.spreadsheets import csv_download
from reviewer.telemetry.charts import Chart
from reviewer.telemetry.counting import Number, Share
from reviewer.telemetry.rates import Rate

Cell = str | Number | Share | Rate  # Only a bare rate has no list behind it.


@dataclass(frozen=True)
class Tile:
    title: str
    figure: Number | Share
    parts: dict[str, Number] = field(default_factory=dict)  # By the words that follow each.
    remark: str = ""


@dataclass(frozen=True)
class Table:
    """The first cell of a row names it."""

    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    if_empty: str = ""
    remark: str = ""
    look: Literal["plain", "bars"] = "plain"
    chart: Chart | None = None
    shown: int | None = None  # Rows on the page, if only the download has them all.


@dataclass(frozen=True)
class Topic:
    tiles: Sequence[Tile]
    bands: Sequence[Sequence[Table]]  # The tables of a band stand side by side.

    @property
    def tables(self) -> list[Table]:
        return [table for band in self.bands for table in band]


def download(tables: Sequence[Table], name: str) -> StreamingHttpResponse:
    table = next((each for each in tables if each.name == name), None)
    if table is None:
        raise NotFound("table")
    first = table.rows[0] if table.rows else table.columns
    header = [
        f"{column}{suffix}"
        for column, cell in zip(table.columns, first, strict=True)
        for suffix, _ in _spread(cell)
    ]
    rows = ([value for cell in row for _, value in _spread(cell)] for row in table.rows)
    return csv_download(f"{name}.csv", header, rows)


def _spread(cell: Cell) -> Iterator[tuple[str, object]]:
    """A spreadsheet wants one number to a column."""
    if isinstance(cell, str | Number):
        yield "", cell if isinstance(cell, str) else cell.count
        return
    rate = cell if isinstance(cell, Rate) else cell.rate
    yield from [("", rate.count), (": out of", rate.total)]
    percents = zip(("", " at least", " at most"), (rate.percent, *rate.interval), strict=True)
    yield from ((f": %{bound}", round(x, 2) if rate.total else None) for bound, x in percents)
