from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import assistant_named
from reviewer.intake.formats import READERS, is_table, reader_for
from reviewer.intake.importing import ALWAYS_COUNTED, Result, import_answers


class Command(BaseCommand):
    help = "Send a file of answers through the gate, and report on each line."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--assistant", required=True, metavar="NAME")
        parser.add_argument("--format", help=f"{', '.join(READERS)}; by default, as it looks")

    def handle(self, *, file: Path, **options: Any) -> None:
        assistant = assistant_named(options["assistant"])
        counts: Counter[Result] = Counter()
        first_loss = None
        with file.open("rb") as opened:
            named = "csv" if is_table(opened, file.name, options["format"]) else options["format"]
            lines = reader_for(file.name, named)(opened)
            for report in import_answers(actor=OPERATOR, assistant=assistant, lines=lines):
                counts[report.result] += 1
                message = f"line {report.line}: {report.result}"
                message += f": {report.detail}" if report.detail else ""
                self.stdout.write(message)
                if report.result in (Result.UNREADABLE, Result.CONFLICTING):
                    first_loss = first_loss or message
        if not counts:
            raise CommandError(f"{file} holds no answers.")
        shown = [result for result in Result if counts[result] or result in ALWAYS_COUNTED]
        self.stdout.write(", ".join(f"{counts[result]} {result}" for result in shown))
        if first_loss:
            raise CommandError(f"Not every line was imported. The first is {first_loss}")
