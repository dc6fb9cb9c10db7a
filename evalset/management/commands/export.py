import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser
from tqdm import tqdm

from evalset.cases import CaseFilter, exportable_cases, rejections, stale_cases
from evalset.exporters import EXPORTERS
from reviewer.accounts.actors import OPERATOR
from reviewer.review.models import Reason
from reviewer.schemas import parse_query


class Command(BaseCommand):
    help = "Write the evaluation cases: every standing rejection."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=EXPORTERS, default="jsonl")
        parser.add_argument("--output", type=Path, metavar="FILE", help="by default, stdout")
        parser.add_argument("--assistant", metavar="NAME")
        parser.add_argument("--reason", choices=Reason.values)
        parser.add_argument("--days", type=int, help="only answers given in the last DAYS days")

    def handle(self, *, output: Path | None, **options: Any) -> None:
        found = rejections(OPERATOR, parse_query(CaseFilter, options))
        stale = sum(1 for _ in stale_cases(found))
        total = found.count() - stale
        if stale:
            self.stderr.write(f"Left out as stale, until a lead confirms them: {stale:,}.")
        cases = tqdm(exportable_cases(found), total=total, unit=" cases", delay=2, leave=False)
        chunks = EXPORTERS[options["format"]].write(cases)
        if output is None:
            sys.stdout.buffer.writelines(chunks)
            return
        with output.open("wb") as file:
            file.writelines(chunks)
        self.stdout.write(f"Wrote {total:,} cases to {output}.")
