"""What a run comes to, alone or against a baseline. Pages, API and command all ask here."""

from bisect import bisect_right
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import TextChoices
from django.utils.text import get_text_list

from evalset.runs.judging.verdicts import Outcome
from evalset.runs.models import Run
from evalset.runs.reading import outcome_now, visible_results, visible_runs
from reviewer.accounts.actors import Actor
from reviewer.paging import PAGE_SIZE
from reviewer.refusals import NotFound
from reviewer.schemas import Input, Name

MOST_LINES_NAMED = 5


class ExitStatus(IntEnum):
    PASSED = 0
    FAILED = 1
    NO_VERDICT = 2  # Misuse, as for any command, or a run that has not finished.
    UNSURE = 3


class Change(TextChoices):
    REGRESSED = "regressed", "Regressed"
    NEW = "new", "Not in the baseline"
    FIXED = "fixed", "Fixed"
    UNCHANGED = "unchanged", "Unchanged"


class RunTerms(Input):
    """Where one is not given, it is that with which the run was started."""

    baseline: Name | None = None
    allow_unsure: bool | None = None


class ResultFilter(RunTerms):
    outcome: Outcome | None = None
    change: Change | None = None
    grouped: bool = False
    cursor: Name | None = None


_BADNESS = {
    Outcome.PURGED: 0,
    Outcome.PASSED: 0,
    Outcome.UNSURE: 1,
    **dict.fromkeys([Outcome.REPEATED, Outcome.BLOCKED, Outcome.FAILED], 2),
    Outcome.UNANSWERED: 3,
}
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}
_ORDER = {None: 0} | {each: at for kind in (Change, Outcome) for at, each in enumerate(kind)}


class Row(NamedTuple):
    case_id: UUID
    outcome: Outcome
    likeness: str = ""
    before: Outcome | None = None
    change: Change | None = None  # None without a baseline.
    times: int = 1  # More where it stands for its duplicates too.

    @property
    def position(self) -> str:
        """The worst come first. It is also a cursor."""
        return f"{_ORDER[self.change]}{_ORDER[self.outcome]}{self.case_id.hex}"

    def status(self, *, allow_unsure: bool) -> ExitStatus:
        """A baseline excuses what was no better in it, but never a missing answer."""
        is_excused = self.change == Change.UNCHANGED and self.outcome != Outcome.UNANSWERED
        if is_excused or not _BADNESS[self.outcome]:
            return ExitStatus.PASSED
        if self.outcome == Outcome.UNSURE:
            return ExitStatus.PASSED if allow_unsure else ExitStatus.UNSURE
        return ExitStatus.FAILED


def change_of(before: Outcome | None, now: Outcome) -> Change:
    if before is None:
        return Change.NEW
    if _BADNESS[now] > _BADNESS[before]:
        return Change.REGRESSED
    if before == Outcome.UNANSWERED != now:
        return Change.NEW
    return Change.FIXED if now == Outcome.PASSED != before else Change.UNCHANGED


@dataclass(frozen=True)
class Report:
    run: Run
    baseline: Run | None
    allow_unsure: bool
    rows: list[Row]
    unused_lines: list[tuple[int, str]]

    @property
    def is_finished(self) -> bool:
        return not hasattr(self.run, "unfinished")

    @cached_property
    def outcomes(self) -> dict[Outcome, int]:
        counts = Counter(row.outcome for row in self.rows)
        return {outcome: counts[outcome] for outcome in Outcome}

    @cached_property
    def changes(self) -> dict[Change, int]:
        counts = Counter(row.change for row in self.rows)
        return {change: counts[change] for change in Change if self.baseline}

    @cached_property
    def distinct_rows(self) -> list[Row]:
        """Duplicate cases that were given the same answer, and fared alike, are one."""
        alike = defaultdict(list)
        for row in self.rows:
            alike[row.likeness or row.case_id, row.outcome, row.before].append(row)
        return [rows[0]._replace(times=len(rows)) for rows in alike.values()]

    @cached_property
    def unused_by_cause(self) -> list[tuple[str, str]]:
        """Each cause once, after its lines: "Lines 2, 3, 5, 8, 9 and 40 more"."""
        lines = defaultdict(list)
        for line, cause in self.unused_lines:
            lines[cause].append(str(line))
        return [(_in_brief(numbers), cause) for cause, numbers in lines.items()]

    @cached_property
    def exit_status(self) -> ExitStatus:
        if not self.is_finished or self.outcomes[Outcome.PURGED] == len(self.rows):
            return ExitStatus.NO_VERDICT
        statuses = {row.status(allow_unsure=self.allow_unsure) for row in self.rows}
        if self.unused_lines or ExitStatus.FAILED in statuses:
            return ExitStatus.FAILED
        return max(statuses)

    def page(self, wanted: ResultFilter) -> tuple[list[Row], str | None]:
        listed = self.distinct_rows if wanted.grouped else self.rows
        start = bisect_right(listed, wanted.cursor or "", key=lambda row: row.position)
        rows = [
            row
            for row in listed[start:]
            if wanted.outcome in (None, row.outcome) and wanted.change in (None, row.change)
        ]
        return rows[:PAGE_SIZE], rows[PAGE_SIZE - 1].position if len(rows) > PAGE_SIZE else None


def report_on(actor: Actor, run: Run, terms: RunTerms) -> Report:
    rows = _rows(actor, run)
    baseline = baseline_of(actor, run, terms.baseline)
    if baseline:
        earlier = {row.case_id: row.outcome for row in _rows(actor, baseline)}
        rows = [
            Row(row.case_id, row.outcome, row.likeness, before, change_of(before, row.outcome))
            for row in rows
            for before in [earlier.get(row.case_id)]
        ]
    rows.sort(key=lambda row: row.position)
    unused = run.unused_lines.order_by("line").values_list("line", "cause")
    allow_unsure = run.allow_unsure if terms.allow_unsure is None else terms.allow_unsure
    return Report(run, baseline, allow_unsure, rows, list(unused))


def baseline_of(actor: Actor, run: Run, name: str | None) -> Run | None:
    """The run with this id or label or, with none given, the run's own baseline."""
    finished = visible_runs(actor).filter(unfinished=None)
    if not name:
        return finished.filter(pk=run.baseline_id).first() if run.baseline_id else None
    with suppress(ValueError):
        if found := finished.filter(pk=UUID(name)).first():
            return found
    for earlier in finished.filter(label=name, pk__lt=run.pk).order_by("-pk"):
        # Or a build that failed would pass when it is run again, excused by its own failure.
        if not earlier.baseline_id or not report_on(actor, earlier, RunTerms()).exit_status:
            return earlier
    raise NotFound("baseline (a first run with a label, and no baseline, makes one)")


def _rows(actor: Actor, run: Run) -> list[Row]:
    rows = visible_results(actor).filter(run=run).values_list("case_id", outcome_now(), "likeness")
    return [Row(case_id, _OUTCOMES[outcome], likeness) for case_id, outcome, likeness in rows]


def _in_brief(lines: list[str]) -> str:
    named, more = lines[:MOST_LINES_NAMED], len(lines) - MOST_LINES_NAMED
    named += [f"{more:,} more"] if more > 0 else []
    return f"Lines {get_text_list(named, 'and')}" if len(lines) > 1 else f"Line {lines[0]}"
