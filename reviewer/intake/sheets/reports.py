"""What became of each row of an import."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count
from django.http import StreamingHttpResponse

from reviewer.accounts.models import Person
from reviewer.answers.access import visible_answers
from reviewer.intake.importing import ALWAYS_COUNTED, Result
from reviewer.intake.models import Import, ImportedRow
from reviewer.intake.sheets.running import run_import
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.paging import paginate
from reviewer.schemas import Input, Name
from reviewer.spreadsheets import csv_download

_AT_ONCE = 500


class ReportRow(NamedTuple):
    row: int
    result: Result
    cause: str
    question: str = ""
    answer_id: UUID | None = None


class RowQuery(Input):
    result: Result | None = None
    cursor: Name | None = None


def counts_of(upload: Import) -> dict[Result, int]:
    counts = dict(upload.rows.values_list("result").annotate(Count("pk")))
    return {x: counts.get(x, 0) for x in Result if x in counts or x in ALWAYS_COUNTED}


def rows_of(upload: Import, query: RowQuery) -> tuple[list[ReportRow], str | None]:
    """A page of them, and the next page's cursor."""
    rows = upload.rows.filter(result=query.result) if query.result else upload.rows.all()
    page = paginate(rows, query.cursor, order="number")
    return _described(upload.owner, page.rows), page.next_cursor


def has_stalled(upload: Import) -> bool:
    """Its job kept failing, and waits for an admin to retry it."""
    given_up = Job.objects.filter(due_at=None, name=outbox.name_of(run_import))
    return given_up.filter(arguments__import_id=str(upload.id)).exists()


def download(upload: Import) -> StreamingHttpResponse:
    def lines() -> Iterator[list[object]]:
        rows = upload.rows.order_by("number").iterator()
        while some := list(islice(rows, _AT_ONCE)):
            for row in _described(upload.owner, some):
                yield [row.row, row.result.value, row.cause, row.question, str(row.answer_id or "")]

    return csv_download("import-report.csv", ReportRow._fields, lines())


def _described(owner: Person, rows: Sequence[ImportedRow]) -> list[ReportRow]:
    """The question is the answer's own, so that it follows the answer's audience and purging."""
    ids = {row.answer_id for row in rows if row.answer_id}
    answers = visible_answers(owner, few=True).filter(pk__in=ids)
    questions: dict[UUID | None, str] = dict(answers.values_list("pk", "question"))
    return [
        ReportRow(x.number, Result(x.result), x.cause, questions[x.answer_id], x.answer_id)
        if x.answer_id in questions
        else ReportRow(x.number, Result(x.result), x.cause)
        for x in rows
    ]
