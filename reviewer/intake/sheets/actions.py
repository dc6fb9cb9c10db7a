"""Uploading a file of answers, starting its import, and discarding it."""

import csv
from io import BufferedReader, BytesIO, StringIO
from typing import IO
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from reviewer.accounts.actors import Actor, access_assistant, as_person, managed_assistants
from reviewer.accounts.assistants import add_assistant
from reviewer.accounts.models import Assistant, Mode
from reviewer.intake.models import Import
from reviewer.intake.sheets.plans import Plan
from reviewer.intake.sheets.previews import preview_of
from reviewer.intake.sheets.reading import read_sheet, refuse_doubt
from reviewer.intake.sheets.running import run_import
from reviewer.intake.sheets.storage import file_of, schedule_sweep
from reviewer.jobs import outbox
from reviewer.refusals import Conflict, Invalid, NotFound, TooLarge
from spans.models import EVERYONE

LARGEST_FILE = 50 * 2**20
MOST_WAITING = 20


def own_imports(actor: Actor) -> QuerySet[Import]:
    own = Import.objects.filter(assistant__in=managed_assistants(actor), owner=as_person(actor))
    return own.select_related("assistant").order_by("-uploaded_at")


def access_import(actor: Actor, import_id: UUID) -> Import:
    if upload := own_imports(actor).filter(pk=import_id).first():
        return upload
    raise NotFound("import")


def add_observed_assistant(*, actor: Actor, name: str) -> Assistant:
    """One that needs no choices: it may cite what its maker may read, and anyone may review it."""
    groups = sorted(actor.group_names)
    return add_assistant(
        actor=actor, name=name, reviewers=EVERYONE, groups=groups, mode=Mode.OBSERVE
    )


def upload_answers(*, actor: Actor, assistant: Assistant, filename: str, file: IO[bytes]) -> Import:
    """Keeps the file for its preview. No answer is stored until `start_import`."""
    access_assistant(actor, assistant.pk)
    if own_imports(actor).filter(status=Import.Status.WAITING).count() >= MOST_WAITING:
        raise Conflict(f"{MOST_WAITING} files are waiting. Import or discard some first.")
    data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise TooLarge(
            f"The file is larger than the limit of {LARGEST_FILE // 2**20} MB. Split it."
        )
    if not data or data.isspace():
        raise Invalid("The file is empty.")
    upload = Import(owner=as_person(actor), assistant=assistant, filename=filename[-255:])
    file_of(upload.id).write(data)
    with transaction.atomic():
        upload.save(force_insert=True)
        schedule_sweep()
    return upload


def paste_answer(
    *, actor: Actor, assistant: Assistant, question: str, answer: str, passages: str
) -> Import:
    """It is a sheet of one row."""
    sheet = StringIO()
    csv.writer(sheet).writerows([["Question", "Answer", "Passages"], [question, answer, passages]])
    data = sheet.getvalue().encode("utf-8-sig")
    for _, read in read_sheet(BufferedReader(BytesIO(data))):
        if isinstance(read, Invalid):
            raise read  # Now, while what was typed is still in its form.
    file = BytesIO(data)
    return upload_answers(actor=actor, assistant=assistant, filename=Import.PASTED, file=file)


def start_import(
    *, actor: Actor, upload: Import, assistant: Assistant, plan: Plan, even_if_blocked: bool = False
) -> Import:
    """Starting it again changes nothing."""
    upload, assistant = access_import(actor, upload.id), access_assistant(actor, assistant.pk)
    if upload.status != Import.Status.WAITING:
        return upload
    preview = preview_of(upload, assistant, plan)
    if preview.table:
        refuse_doubt(preview.table, plan)
    if not preview.tried:
        raise Invalid("The file holds no answers.")
    if preview.is_mostly_blocked and not even_if_blocked:
        raise Conflict(
            f"Nothing was imported: {preview.blocked} of the {preview.new} new answers tried "
            "would be blocked for good. Use an assistant in observe mode, or confirm it."
        )
    with transaction.atomic():
        waiting = Import.objects.filter(pk=upload.pk, status=Import.Status.WAITING)
        chosen = plan.model_dump(mode="json", include=set(Plan.model_fields))
        headings = preview.table.signature if preview.table else ""
        if waiting.update(
            status=Import.Status.RUNNING, assistant=assistant, plan=chosen, headings=headings
        ):
            outbox.enqueue(run_import, import_id=str(upload.id))
    return access_import(actor, upload.id)


def discard_import(*, actor: Actor, upload: Import) -> None:
    """Removes the file and its report, and ends its import. Answers that are in, stay."""
    access_import(actor, upload.id)
    with transaction.atomic():
        # The lock makes it wait for report rows that are being written.
        for locked in Import.objects.select_for_update().filter(pk=upload.pk):
            locked.delete()
    file_of(upload.id).delete()
