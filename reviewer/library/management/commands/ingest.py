from datetime import datetime
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db.models import Q
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs import outbox
from reviewer.library.access import access_timeline
from reviewer.library.actions import (
    index_version,
    read_ahead,
    read_file,
    save_index,
    upload_version,
)
from reviewer.library.dates import parse_moment
from reviewer.library.folders import Found, find_files
from reviewer.refusals import Invalid, Refusal
from spans.extraction import SUFFIXES
from spans.models import Document, Version
from spans.pages import missing_text


class Command(BaseCommand):
    help = "Add files, or whole folders, to the library."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--group", action="append", default=[], help="who may read them")
        parser.add_argument("--key", help="the document's key; by default, from its path")
        parser.add_argument("--effective", metavar="DATE", help="when they take effect")

    def handle(self, *, paths: list[Path], group: list[str], **options: Any) -> None:
        effective = parse_moment(options["effective"]) if options["effective"] else None
        files, passed_over = find_files(paths, key=options["key"])
        for path in passed_over:
            self.stderr.write(f"{path}: passed over, as it is not one of {', '.join(SUFFIXES)}")
        if not files:
            raise CommandError("There is no file here that can be read.")
        keys = [file.key for file in files if file.path.suffix.lower() in SUFFIXES]
        if effective and len(set(keys)) < len(keys):
            raise CommandError("Files named by a date take effect on it: leave out --effective.")
        if not group:
            _refuse_new_documents(keys)

        failures, began = [], timezone.now()
        for number, file in enumerate(files, 1):
            try:
                outcome = _add(file, group, effective or file.dated)
            except (Refusal, OSError) as cause:
                outcome = f"failed. {cause}"
                failures.append(f"{file.path}: {cause}")
            self.stdout.write(f"[{number}/{len(files)}] {file.path}: {outcome}")
        outbox.run_due(Q(created_at__gte=began))  # Following the revisions, with no worker needed.
        if failures:
            raise CommandError(f"{len(failures)} of {len(files)} files failed. {failures[0]}")


def _refuse_new_documents(keys: list[str]) -> None:
    known = set(Document.objects.values_list("key", flat=True))
    for key in keys:
        if key not in known:
            raise CommandError(
                f"A new document, such as {key}, needs groups: say who may read it with "
                "--group, as in --group everyone. Nothing was added."
            )


def _add(file: Found, groups: list[str], effective_from: datetime | None) -> str:
    with file.path.open("rb") as opened:
        data = read_file(file.path.name, opened)
    # Read first: a version that cannot be read would still displace the one in force.
    index = None if _was_read(file, data) else read_ahead(file.path.name, data)
    upload = upload_version(
        actor=OPERATOR,
        key=file.key,
        filename=file.path.name,
        file=BytesIO(data),
        groups=groups,
        effective_from=effective_from,
        may_revive=False,
        version_id=index.extraction.version_id if index else None,
    )
    outcome = f"{file.key}, version {upload.version.number}{'' if upload.job else ', unchanged'}"
    if upload.version.is_void:
        return f"{outcome}. That version was voided, and stays so."
    if upload.job:
        if index:
            save_index(upload.version, index)
        outbox.run(upload.job.pk)
    # Waits for nobody: a worker may have taken the job, or an earlier run been interrupted.
    index_version(version_id=str(upload.version.pk))
    version = Version.objects.select_related("extraction").get(pk=upload.version.pk)
    if version.status == "failed":
        raise Invalid(version.extraction.error)
    timeline = access_timeline(OPERATOR, version.document.key)
    if not upload.job and not effective_from and version in timeline.due(timezone.now())[:-1]:
        return f"{outcome}. That version is superseded: to bring it back, give --effective."
    if pages := version.extraction.pages_without_text:
        return f"{outcome}. {missing_text(pages)}"
    return outcome


def _was_read(file: Found, data: bytes) -> bool:
    return Version.objects.filter(
        document__key=file.key,
        filename__iendswith=file.path.suffix,
        sha256=sha256(data).hexdigest(),
        extraction__error="",
    ).exists()
