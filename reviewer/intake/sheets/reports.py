"""What became of each row of an import."""

import csv
import re
from collections.abc import Iterator
from io import StringIO

from django.db.models import Count
from django.http import StreamingHttpResponse

from reviewer.intake.importing import ALWAYS_COUNTED, Result
from reviewer.intake.models import Import, ImportedRow
from reviewer.intake.sheets.running import run_import
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.paging import Page, paginate
from reviewer.schemas import Input, Name

# A cause can hold names from the file. Some spreadsheets begin a cell at a semicolon or a tab too.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+@-])""")


class RowQuery(Input):
    result: Result | None = None
    cursor: Name | None = None


def counts_of(upload: Import) -> dict[Result, int]:
    counts = dict(upload.rows.values_list("result").annotate(Count("pk")))
    return {x: counts.get(x, 0) for x in Result if x in counts or x in ALWAYS_COUNTED}


def rows_of(upload: Import, query: RowQuery) -> Page[ImportedRow]:
    rows = upload.rows.filter(result=query.result) if query.result else upload.rows.all()
    return paginate(rows, query.cursor, order="number")


def has_stalled(upload: Import) -> bool:
    """Its job kept failing, and waits for an admin to retry it."""
    given_up = Job.objects.filter(due_at=None, name=outbox.name_of(run_import))
    return given_up.filter(arguments__import_id=str(upload.id)).exists()


def download(upload: Import) -> StreamingHttpResponse:
    disposition = {"Content-Disposition": 'attachment; filename="import-report.csv"'}
    return StreamingHttpResponse(_lines(upload), "text/csv; charset=utf-8", headers=disposition)


def _lines(upload: Import) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}row,result,cause\r\n"  # Without the mark, Excel garbles accents.
    for row in upload.rows.order_by("number").iterator():
        line = StringIO()
        csv.writer(line).writerow([row.number, row.result, _FORMULA.sub("'", row.cause)])
        yield line.getvalue()
