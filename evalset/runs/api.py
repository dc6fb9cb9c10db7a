from typing import Any, Self
from uuid import UUID

from django.http import HttpResponse
from ninja import File, Form, Query, Router, Status, UploadedFile
from pydantic import Field, model_validator

from evalset.runs.asking import resume_asking, run_ask, stop_asking
from evalset.runs.downloads import junit_file, questions_file
from evalset.runs.files import Lines, read_objects, read_upload
from evalset.runs.listing import RunFilter, list_runs
from evalset.runs.outputs import (
    CaseResultOut,
    CaseResultsOut,
    EvalRunsOut,
    RunReportOut,
    report_out,
    result_out,
    run_out,
)
from evalset.runs.reading import access_result, access_run, show
from evalset.runs.reports import ResultFilter, RunTerms, report_on
from evalset.runs.settling import SettlementIn, settle
from evalset.runs.starting import RunIn, run_answers
from evalset.snapshots.reading import extent_of
from reviewer.accounts.actors import Actor, TokenRequest, as_person
from reviewer.refusals import Invalid
from reviewer.schemas import Name, refuse_unknown

router = Router(tags=["Results"])


class RunFileIn(RunIn):
    format: Name | None = None
    background: bool = Field(False, description="Reply 202 before the answers are judged.")


class RunAnswersIn(RunFileIn):
    answers: list[Any] | None = None  # Each is read by itself, so that a bad one costs no other.
    ask: bool = False

    @model_validator(mode="after")
    def has_one_origin(self) -> Self:
        if self.ask == (self.answers is not None):
            raise ValueError("send either answers or ask: true")
        return self


@router.get("/runs/questions")
def get_questions(request: TokenRequest, snapshot: str) -> HttpResponse:
    """JSONL: a line for each distinct question and requester of a snapshot."""
    refuse_unknown(request.GET, ["snapshot"])
    return questions_file(request.auth, snapshot)


@router.post("/runs", response={201: RunReportOut, 202: RunReportOut})
def start_run(request: TokenRequest, body: RunAnswersIn) -> Status[RunReportOut]:
    """Judge new answers against a snapshot or, with `ask`, have Ask answer in the background."""
    refuse_unknown(request.GET, [])
    if body.answers is None:
        return Status(202, _report(request.auth, run_ask(actor=request.auth, given=body).id))
    return _judged(request.auth, body, read_objects(body.answers, body.format))


@router.post("/runs/upload", response={201: RunReportOut, 202: RunReportOut})
def upload_run(
    request: TokenRequest, fields: Form[RunFileIn], file: File[UploadedFile]
) -> Status[RunReportOut]:
    """The same for a file of answers, in any format that can be imported."""
    refuse_unknown([*request.POST, *request.FILES], [*RunFileIn.model_fields, "file"])
    refuse_unknown(request.GET, [])
    if len(request.FILES.getlist("file")) > 1:
        raise Invalid("Send one file.")
    return _judged(request.auth, fields, read_upload(request.auth, file, fields.format))


@router.get("/runs", response=EvalRunsOut)
def get_runs(request: TokenRequest, wanted: Query[RunFilter]) -> EvalRunsOut:
    refuse_unknown(request.GET, RunFilter.model_fields)
    page = list_runs(request.auth, wanted)
    return EvalRunsOut(results=list(map(run_out, page.rows)), next_cursor=page.next_cursor)


@router.get("/runs/{uuid:run_id}", response=RunReportOut)
def get_run(request: TokenRequest, run_id: UUID, terms: Query[RunTerms]) -> RunReportOut:
    """Its verdict as it stands, on its own terms or on those given here."""
    refuse_unknown(request.GET, RunTerms.model_fields)
    return _report(request.auth, run_id, terms)


@router.get("/runs/{uuid:run_id}/junit")
def get_junit(request: TokenRequest, run_id: UUID, terms: Query[RunTerms]) -> HttpResponse:
    refuse_unknown(request.GET, RunTerms.model_fields)
    return junit_file(request.auth, run_id, terms)


@router.get("/runs/{uuid:run_id}/results", response=CaseResultsOut)
def get_results(request: TokenRequest, run_id: UUID, wanted: Query[ResultFilter]) -> CaseResultsOut:
    """The worst first and, with a baseline, regressions before all.

    With `grouped`, duplicate cases that were given the same answer are one result.
    """
    refuse_unknown(request.GET, ResultFilter.model_fields)
    run = access_run(request.auth, run_id)
    rows, next_cursor = report_on(request.auth, run, wanted).page(wanted)
    shown = show(request.auth, run, [row.case_id for row in rows])
    return CaseResultsOut(results=list(map(result_out, shown, rows)), next_cursor=next_cursor)


@router.get("/runs/{uuid:run_id}/results/{uuid:case_id}", response=CaseResultOut)
def get_result(request: TokenRequest, run_id: UUID, case_id: UUID) -> CaseResultOut:
    return result_out(access_result(request.auth, access_run(request.auth, run_id), case_id))


@router.post(
    "/runs/{uuid:run_id}/results/{uuid:case_id}/settlements", response={201: CaseResultOut}
)
def settle_result(
    request: TokenRequest, run_id: UUID, case_id: UUID, body: SettlementIn
) -> Status[CaseResultOut]:
    """Say whether the new answer passes. That holds for its duplicates, and in every run."""
    settle(actor=as_person(request.auth), run_id=run_id, case_id=case_id, given=body)
    return Status(201, get_result(request, run_id, case_id))


@router.post("/runs/{uuid:run_id}/stop", response=RunReportOut)
def stop_run(request: TokenRequest, run_id: UUID) -> RunReportOut:
    """Have Ask stop answering."""
    stop_asking(actor=request.auth, run_id=run_id)
    return _report(request.auth, run_id)


@router.post("/runs/{uuid:run_id}/resume", response={202: RunReportOut})
def resume_run(request: TokenRequest, run_id: UUID) -> Status[RunReportOut]:
    """Have Ask go on from where it stopped."""
    resume_asking(actor=request.auth, run_id=run_id)
    return Status(202, _report(request.auth, run_id))


def _judged(actor: Actor, given: RunFileIn, lines: Lines) -> Status[RunReportOut]:
    most_at_once = 0 if given.background else None
    run = run_answers(actor=actor, given=given, lines=lines, most_at_once=most_at_once)
    return Status(202 if given.background else 201, _report(actor, run.id))


def _report(actor: Actor, run_id: UUID, terms: RunTerms | None = None) -> RunReportOut:
    run = access_run(actor, run_id)
    report = report_on(actor, run, terms or RunTerms())
    return report_out(report, extent_of(actor, run.snapshot))
