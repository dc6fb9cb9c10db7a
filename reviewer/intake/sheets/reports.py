"""What became of each row of an import."""

from django.db.models import Count
from django.http import StreamingHttpResponse

from reviewer.intake.importing import ALWAYS_COUNTED, Result
from reviewer.intake.models import Import, ImportedRow
from reviewer.intake.sheets.running import run_import
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.paging import Page, paginate
from reviewer.schemas import Input, Name
from reviewer.spreadsheets import csv_download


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
    rows = upload.rows.order_by("number").values_list("number", "result", "cause")
    return csv_download("import-report.csv", ["row", "result", "cause"], rows.iterator())
