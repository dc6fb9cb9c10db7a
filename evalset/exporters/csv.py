from collections.abc import Iterable, Iterator

from evalset.cases import Case
from evalset.exporters.table import COLUMNS, row_of
from reviewer.spreadsheets import csv_lines, for_scripts


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    return csv_lines(COLUMNS, map(row_of, cases), for_scripts)
