"""Invented spreadsheets, saved in the ways that people save them."""

import csv
from io import BufferedReader, BytesIO, StringIO

from openpyxl import Workbook

from reviewer.intake.sheets.reading import read_sheet
from tests.workspace import FARE_RULE, RECEIPT_RULE

ROWS = [
    ["Question", "Answer", "Context"],
    ["Do I need approval to fly?", "Any flight can be booked without approval.", FARE_RULE],
    ["When are receipts due?", "Receipts are due in 30 days.", RECEIPT_RULE],
    [
        "Is the café’s déjeuner covered?",
        "Meals up to €20 are covered.",
        'Say "déjeuner";\nnot, more.',
    ],
]


def as_csv(rows, separator=",", encoding="utf-8", newline="\r\n"):
    text = StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows=None, merged=(), **worksheets):
    book, file = Workbook(), BytesIO()
    book.remove(book.active)
    for title, its_rows in (worksheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(title)
        for row in its_rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def read(sheet):
    """Each answer, or why there is none, by its row."""
    data = sheet if isinstance(sheet, bytes) else as_csv(sheet)
    return dict(read_sheet(BufferedReader(BytesIO(data))))
