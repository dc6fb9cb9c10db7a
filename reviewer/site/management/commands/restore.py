import shutil
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from tqdm import tqdm

from reviewer.site.backups.restoring import restore


class Command(BaseCommand):
    help = "Fill an empty installation from a backup, on either database, and verify it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
        parser.add_argument(
            "--other-key",
            action="store_true",
            help="without the old secret key: authenticator apps and webhook secrets stop working",
        )

    def handle(self, *, file: str, other_key: bool, **options: Any) -> None:
        if file == "-" and sys.stdin.isatty():
            raise CommandError("Redirect a backup to the input, or name one.")
        if file != "-" and not Path(file).is_file():
            raise CommandError(f"There is no file {file}.")
        with TemporaryFile() if file == "-" else Path(file).open("rb") as source:
            if file == "-":
                shutil.copyfileobj(sys.stdin.buffer, source)  # A zip file is read from its end.
            with tqdm(unit=" rows", delay=2, leave=False) as bar:
                manifest = restore(source, other_key=other_key, progress=bar.update)
        self.stdout.write(f"Restored the backup of {manifest.made_at:%Y-%m-%d %H:%M} UTC.")
        call_command("verify", head=manifest.head, stdout=self.stdout)
