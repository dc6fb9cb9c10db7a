"""Runs and results as the API gives them."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from evalset.cases import Case
from evalset.runs.judging.verdicts import Outcome, Why
from evalset.runs.models import Run
from evalset.runs.reading import Shown
from evalset.runs.replies import NewAnswer
from evalset.runs.reports import Change, ExitStatus, Report, Row
from evalset.snapshots.reading import Extent


class EvalRunOut(BaseModel):
    id: UUID
    url: str
    label: str
    snapshot: str
    assistant: str
    at: datetime
    asked: bool
    status: Literal["running", "stopped", "finished"]
    error: str | None


class EvalRunsOut(BaseModel):
    results: list[EvalRunOut]
    next_cursor: str | None


class UnusedLineOut(BaseModel):
    line: int
    cause: str


class RunReportOut(EvalRunOut):
    """`exit_status` is that of `claimdesk eval`."""

    exit_status: ExitStatus
    cases: int
    has_hidden_cases: bool  # The verdict leaves out those that one's groups may not see.
    judged: int
    outcomes: dict[Outcome, int]
    baseline: UUID | None
    changes: dict[Change, int]
    unused_lines: list[UnusedLineOut]


class SettlementOut(BaseModel):
    person: str
    at: datetime
    note: str


class CaseResultOut(BaseModel):
    """Where a finding is null, it does not apply or cannot be told."""

    case_id: UUID
    outcome: Outcome
    before: Outcome | None
    change: Change | None
    why: Why
    explanation: str
    repeated: bool | None
    cites_right_evidence: bool | None
    passed_gate: bool | None
    declined: bool | None
    settlement: SettlementOut | None
    line: int | None
    case: Case | None
    answer: NewAnswer | None
    withheld: bool
    count: int  # Of the cases that it stands for: 1, unless duplicates are grouped.


class CaseResultsOut(BaseModel):
    results: list[CaseResultOut]
    next_cursor: str | None


def run_out(run: Run) -> EvalRunOut:
    unfinished = getattr(run, "unfinished", None)
    return EvalRunOut(
        id=run.id,
        url=run.url,
        label=run.label,
        snapshot=run.snapshot.name,
        assistant=run.assistant.name,
        at=run.at,
        asked=run.is_asked,
        status=("stopped" if unfinished.error else "running") if unfinished else "finished",
        error=unfinished.error or None if unfinished else None,
    )


def report_out(report: Report, extent: Extent) -> RunReportOut:
    return RunReportOut(
        **run_out(report.run).model_dump(),
        exit_status=report.exit_status,
        cases=extent.cases + extent.purged,
        has_hidden_cases=extent.has_hidden,
        judged=len(report.rows),
        outcomes=report.outcomes,
        baseline=report.baseline.id if report.baseline else None,
        changes=report.changes,
        unused_lines=[UnusedLineOut(line=line, cause=x) for line, x in report.unused_lines],
    )


def result_out(shown: Shown, row: Row | None = None) -> CaseResultOut:
    result, settled = shown.result, None
    if shown.settlement:
        person, at = shown.settlement.person.username, shown.settlement.at
        settled = SettlementOut(person=person, at=at, note=shown.note)
    return CaseResultOut(
        case_id=result.case_id,
        outcome=shown.outcome,
        before=row.before if row else None,
        change=row.change if row else None,
        why=Why(result.why),
        explanation=shown.explanation,
        repeated=result.is_repeated,
        cites_right_evidence=result.cites_right,
        passed_gate=result.passed_gate,
        declined=result.declined,
        settlement=settled,
        line=result.line,
        case=shown.case,
        answer=shown.answer,
        withheld=shown.is_withheld,
        count=row.times if row else 1,
    )
