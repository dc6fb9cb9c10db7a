import sys
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from evalset.runs.asking import ask_questions, run_ask
from evalset.runs.files import read_file
from evalset.runs.junit import junit_xml, message, title
from evalset.runs.models import Run
from evalset.runs.questions import question_lines
from evalset.runs.reading import access_run, show
from evalset.runs.reports import ExitStatus, Report, RunTerms, report_on
from evalset.runs.starting import RunIn, run_answers
from reviewer.accounts.actors import OPERATOR
from reviewer.files import whole_file
from reviewer.intake.formats import READERS
from reviewer.refusals import Conflict, Invalid, Refusal
from reviewer.schemas import parse_query

MOST_LISTED = 50

_CAUSES = {
    ExitStatus.FAILED: "The new answers did not pass.",
    ExitStatus.UNSURE: "Nothing failed, but a person must settle some cases.",
    ExitStatus.NO_VERDICT: "The run has no verdict: its cases were purged.",
}


class Command(BaseCommand):
    help = "Judge an assistant's new answers against a snapshot of the evaluation set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.epilog = "Exits 0 if it passed, 1 if it failed, 2 on misuse, 3 if it cannot tell."
        parser.add_argument("snapshot", metavar="SNAPSHOT")
        parser.add_argument("file", nargs="?", metavar="FILE", help="the new answers; - for stdin")
        # Or FILE could not come after an option.
        parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
        parser.add_argument("--ask", action="store_true", help="have Ask answer, in place of FILE")
        parser.add_argument("--questions", action="store_true", help="only print the questions")
        parser.add_argument("--format", help=f"{', '.join(READERS)}; by default, as it looks")
        parser.add_argument("--assistant", metavar="NAME", help="by default, that of the cases")
        parser.add_argument("--label", help="a name for the run, by which it can be a baseline")
        parser.add_argument(
            "--baseline", metavar="RUN", help="an id or label: excuse what was no better in it"
        )
        parser.add_argument(
            "--allow-unsure", action="store_true", help='do not fail on "cannot tell"'
        )
        parser.add_argument("--junit", type=Path, metavar="FILE", help="write JUnit XML")

    def handle(self, **options: Any) -> None:
        try:
            if sum(bool(options[origin]) for origin in ("file", "ask", "questions")) != 1:
                raise Invalid("Give one of FILE, --ask and --questions.")
            if options["questions"]:
                sys.stdout.buffer.writelines(question_lines(OPERATOR, options["snapshot"]))
                return
            status = self._evaluate(**options)
        except (Refusal, DatabaseError, OSError) as cause:
            raise CommandError(cause, returncode=ExitStatus.NO_VERDICT) from None
        if status:
            raise CommandError(_CAUSES[status], returncode=status)

    def _evaluate(self, *, junit: Path | None, **options: Any) -> ExitStatus:
        if junit:
            if options["file"] and junit.resolve() == Path(options["file"]).resolve():
                raise Invalid("--junit names the file of answers.")
            junit.parent.mkdir(parents=True, exist_ok=True)
            junit.unlink(missing_ok=True)  # CI must never read an earlier run's.
        run = access_run(OPERATOR, _start(parse_query(RunIn, options), **options).id)
        if hasattr(run, "unfinished"):
            raise Conflict(f"Run {run.id} did not finish. {run.unfinished.error}")
        report = report_on(OPERATOR, run, RunTerms())
        self._describe(report)
        if junit:
            with whole_file(junit) as file:
                file.write(junit_xml(OPERATOR, report))
        return report.exit_status

    def _describe(self, report: Report) -> None:
        failing = [x for x in report.distinct_rows if x.status(allow_unsure=report.allow_unsure)]
        shown = show(OPERATOR, report.run, [row.case_id for row in failing[:MOST_LISTED]])
        lines = [f"{which}: {cause}" for which, cause in report.unused_by_cause[:MOST_LISTED]]
        if (unlisted := len(report.unused_by_cause) - MOST_LISTED) > 0:
            lines.append(f"And {unlisted:,} more reasons why a line was not used.")
        for row, each in zip(failing, shown, strict=False):
            place = f"Line {each.result.line}: " if each.result.line else ""
            times = f" ({row.times:,} times)" if row.times > 1 else ""
            lines.append(f"{place}{title(each)}{times}: {message(row, each)}")
        if unlisted := sum(row.times for row in failing[MOST_LISTED:]):
            lines.append(f"And {unlisted:,} more case{pluralize(unlisted)}.")
        lines.append(
            ", ".join(f"{n:,} {x.after_a_number}" for x, n in report.outcomes.items() if n)
        )
        lines.append(", ".join(f"{n:,} {x.label.lower()}" for x, n in report.changes.items() if n))
        lines.append(f"Run {report.run.id}: {report.run.url}")
        for line in filter(None, lines):  # A question could hold a terminal's escape codes.
            self.stdout.write("".join(x if x.isprintable() else " " for x in line))


def _start(given: RunIn, *, file: str | None, **options: Any) -> Run:
    with tqdm(delay=2, leave=False) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        if not file:
            run = run_ask(actor=OPERATOR, given=given, in_background=False)
            ask_questions(str(run.id), progress)
            return run
        with _opened(file) as opened:
            name = "piped.jsonl" if file == "-" else file
            lines = read_file(OPERATOR, opened, name, options["format"])
            return run_answers(actor=OPERATOR, given=given, lines=lines, progress=progress)


def _opened(file: str) -> BufferedReader:
    """A spreadsheet's reader goes back and forth, which a pipe cannot."""
    if file == "-":
        return BufferedReader(BytesIO(sys.stdin.buffer.read()))
    return Path(file).open("rb")
