import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser
from tqdm import tqdm

from evalset.cases import count_stale, rejections
from evalset.exporters import EXPORTERS
from evalset.exporters.arguments import add_filters, chosen
from evalset.exporters.exporting import ExportQuery, start_export
from reviewer.accounts.actors import OPERATOR
from reviewer.files import whole_file
from reviewer.refusals import Invalid


class Command(BaseCommand):
    help = "Write evaluation cases: those of a filter, or a snapshot."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=EXPORTERS, help="by default, by suffix, or jsonl")
        parser.add_argument("--output", type=Path, metavar="FILE", help="by default, stdout")
        parser.add_argument("--snapshot", metavar="NAME")
        add_filters(parser)

    def handle(self, *, output: Path | str | None, **options: Any) -> None:
        output = Path(output) if output else None
        query = chosen(ExportQuery, options | {"format": options["format"] or _format_of(output)})
        if query.format == "xlsx" and output is None and sys.stdout.isatty():
            raise Invalid("A workbook cannot be shown in a terminal. Give --output FILE.")
        opened = whole_file(output) if output else nullcontext(sys.stdout.buffer)
        with tqdm(unit=" cases", delay=2, leave=False) as progress, opened as file:
            export = start_export(OPERATOR, query, progress=progress.update)
            file.writelines(export.pieces)
        if export.extent is None:
            if stale := count_stale(rejections(OPERATOR, query)):
                self.stderr.write(f"Left out as stale, until a lead confirms them: {stale:,}.")
        elif not export.extent.hash:
            self.stderr.write(f"This is partial. Left out as purged: {export.extent.purged:,}.")
        if output:
            self.stdout.write(f"Wrote {progress.n:,} cases to {output}.")


def _format_of(output: Path | None) -> str:
    name = output.name.lower() if output else ""
    fitting = [each for each, exporter in EXPORTERS.items() if name.endswith(exporter.suffix)]
    return max(fitting, key=lambda each: len(EXPORTERS[each].suffix), default="jsonl")
