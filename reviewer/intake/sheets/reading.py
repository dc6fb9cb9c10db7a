"""The answers in a spreadsheet, each with the number of its first row."""

from collections.abc import Iterator
from io import BufferedReader

from django.db.models import QuerySet

from reviewer.intake.inputs import AnswerIn
from reviewer.intake.sheets.answers import answer_of
from reviewer.intake.sheets.documents import Catalogue
from reviewer.intake.sheets.records import gathered
from reviewer.intake.sheets.tables import Layout, Table, find_table
from reviewer.refusals import Invalid
from spans.models import Document

Lines = Iterator[tuple[int, AnswerIn | Invalid]]


def read_sheet(file: BufferedReader) -> Lines:
    """With everything guessed, for the command line."""
    table = find_table(file, Layout())
    refuse_doubt(table, Layout())
    return read_table(table, Document.objects.all())


def refuse_doubt(table: Table, layout: Layout) -> None:
    if table.lack:
        raise Invalid(
            f"{table.lack} Head the columns Question, Answer and Context, or say what each holds "
            "on the Import page."
        )
    if table.rivals and not layout.worksheet:
        names = ", ".join(map(repr, [table.grid.worksheet, *table.rivals]))
        raise Invalid(
            f"Several worksheets hold answers: {names}. Choose one on the Import page, or save "
            "each as a file of its own."
        )


def read_table(table: Table, documents: QuerySet[Document], most_rows: int | None = None) -> Lines:
    catalogue = Catalogue(documents)
    for rows in gathered(table, most_rows):
        try:
            yield rows[0].number, answer_of(rows, table.date_order, catalogue)
        except Invalid as cause:
            others = len(rows) - 1
            also = f" Its {others} other row{'s are' if others > 1 else ' is'} left out too."
            yield rows[0].number, Invalid(f"{cause}{also}") if others else cause
