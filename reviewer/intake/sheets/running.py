"""The job that imports a file, and writes its report as it goes."""

import re
from itertools import islice

from django.db import transaction

from reviewer.accounts.actors import access_assistant
from reviewer.accounts.models import Person
from reviewer.answers.models import Violation
from reviewer.intake.importing import BATCH, Report, Result, import_answers
from reviewer.intake.models import Import, ImportedRow
from reviewer.intake.sheets.plans import Plan, opened
from reviewer.intake.sheets.storage import file_of
from reviewer.refusals import Refusal

LONGEST_CAUSE = 1000

_VIOLATION = re.compile(rf"claim (\d+) ({'|'.join(Violation.values)})")
_CONFLICT = (
    "An answer with this id, or this question and first claim, was imported with other content. "
    "To add this one too, give it an id of its own."
)


def run_import(import_id: str) -> None:
    """Run again, it goes on from the last row that it reported."""
    running = Import.objects.filter(pk=import_id, status=Import.Status.RUNNING)
    if (upload := running.first()) is None:
        return
    try:
        _import(upload)
    except Refusal as cause:
        running.update(status=Import.Status.STOPPED, error=str(cause))
    else:
        running.update(status=Import.Status.FINISHED)
    file_of(upload.id).delete()


def _import(upload: Import) -> None:
    owner = Person.objects.get(pk=upload.owner_id)
    assistant = access_assistant(owner, upload.assistant_id)
    row = Import.objects.filter(pk=upload.pk)
    with opened(upload, Plan(**upload.plan)) as file:
        row.update(total=file.count_answers(assistant))
        lines = islice(file.lines(assistant), upload.rows.count(), None)
        reports = import_answers(actor=owner, assistant=assistant, lines=lines)
        while batch := [_row(upload, report) for report in islice(reports, BATCH)]:
            with transaction.atomic():
                if not row.select_for_update().first():
                    return  # It was discarded.
                ImportedRow.objects.bulk_create(batch, ignore_conflicts=True)


def _row(upload: Import, report: Report) -> ImportedRow:
    cause = _CONFLICT if report.result == Result.CONFLICTING else report.detail
    cause = _VIOLATION.sub(lambda x: f"claim {x[1]}: {Violation(x[2]).label.lower()}", cause)
    cause = cause.replace("\0", "")[:LONGEST_CAUSE]
    return ImportedRow(
        file=upload,
        number=report.line,
        result=report.result,
        cause=cause,
        answer_id=report.answer_id,
    )
