import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from reviewer.files import whole_file
from reviewer.site.backups.archive import Manifest, Progress, is_in_use
from reviewer.site.backups.writing import write_backup
from reviewer.site.schema import applied_migrations


class Command(BaseCommand):
    help = "Write the database and the stored files to one file, while the server runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a new file, or - for standard output")

    def handle(self, *, file: str, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise CommandError("Redirect the output to a file, or name one.")
        if not (applied_migrations() and is_in_use()):
            raise CommandError(
                f"There is nothing to back up. Are CLAIMDESK_DATA ({settings.DATA}) and "
                "DATABASE_URL those of the server?"
            )
        with tqdm(unit="B", unit_scale=True, delay=2, leave=False) as bar:
            if file == "-":
                manifest = write_backup(sys.stdout.buffer, bar.update)
            else:
                manifest = _write_whole(Path(file), bar.update)
        report = sys.stderr if file == "-" else self.stdout
        events = manifest.tables["ledger_event"].rows
        report.write(f"Backed up {events:,} events. The head is:\n{manifest.head}\n")
        if missing := manifest.missing_originals:
            raise CommandError(
                f"The backup lacks {missing:,} original file{pluralize(missing)}, which the "
                "storage does not have. `claimdesk verify` names the first."
            )


def _write_whole(path: Path, progress: Progress) -> Manifest:
    """Readable by its owner alone, and named only once it is on disk."""
    if path.exists():
        raise CommandError(f"{path} exists, and a backup never overwrites. Name a new file.")
    with whole_file(path, mode=0o600) as file:
        return write_backup(file, progress)
