"""What a run comes to, alone or against a baseline. Pages, API and command all ask here."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import TextChoices

from evalset.runs.judging.verdicts import Outcome
from evalset.runs.models import Run
from evalset.runs.reading import access_baseline, outcome_now, visible_results
from reviewer.accounts.actors import Actor
from reviewer.paging import PAGE_SIZE
from reviewer.schemas import Input, Name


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
    baseline: Name | None = None
    allow_unsure: bool = False


class ResultFilter(RunTerms):
    outcome: Outcome | None = None
    change: Change | None = None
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
    before: Outcome | None = None
    change: Change | None = None  # None without a baseline.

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
        return not hasattr(self.run, "asking")

    @cached_property
    def outcomes(self) -> dict[Outcome, int]:
        counts = Counter(row.outcome for row in self.rows)
        return {outcome: counts[outcome] for outcome in Outcome}

    @cached_property
    def changes(self) -> dict[Change, int]:
        counts = Counter(row.change for row in self.rows)
        return {change: counts[change] for change in Change if self.baseline}

    @cached_property
    def exit_status(self) -> ExitStatus:
        if not self.is_finished or self.outcomes[Outcome.PURGED] == len(self.rows):
            return ExitStatus.NO_VERDICT
        statuses = {row.status(allow_unsure=self.allow_unsure) for row in self.rows}
        if self.unused_lines or ExitStatus.FAILED in statuses:
            return ExitStatus.FAILED
        return max(statuses)

    def page(self, wanted: ResultFilter) -> tuple[list[Row], str | None]:
        start = bisect_right(self.rows, wanted.cursor or "", key=lambda row: row.position)
        rows = [
            row
            for row in self.rows[start:]
            if wanted.outcome in (None, row.outcome) and wanted.change in (None, row.change)
        ]
        return rows[:PAGE_SIZE], rows[PAGE_SIZE - 1].position if len(rows) > PAGE_SIZE else None


def report_on(actor: Actor, run: Run, terms: RunTerms) -> Report:
    outcomes = _outcomes(actor, run)
    baseline = access_baseline(actor, terms.baseline, before=run) if terms.baseline else None
    if baseline:
        earlier = _outcomes(actor, baseline)
        rows = [
            Row(case_id, now, before, change_of(before, now))
            for case_id, now in outcomes.items()
            for before in [earlier.get(case_id)]
        ]
    else:
        rows = [Row(*pair) for pair in outcomes.items()]
    rows.sort(key=lambda row: row.position)
    unused = run.unused_lines.order_by("line").values_list("line", "cause")
    return Report(run, baseline, terms.allow_unsure, rows, list(unused))


def _outcomes(actor: Actor, run: Run) -> dict[UUID, Outcome]:
    rows = visible_results(actor).filter(run=run).values_list("case_id", outcome_now())
    return {case_id: _OUTCOMES[outcome] for case_id, outcome in rows}
