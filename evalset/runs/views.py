from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from evalset.runs.asking import resume_asking, run_ask, stop_asking
from evalset.runs.downloads import junit_file, questions_file
from evalset.runs.files import read_upload
from evalset.runs.judging.verdicts import Outcome
from evalset.runs.listing import (
    RunFilter,
    list_runs,
    next_to_settle,
    progress_of,
    snapshot_names,
)
from evalset.runs.models import Run
from evalset.runs.reading import (
    access_result,
    access_run,
    show,
    visible_runs,
)
from evalset.runs.reports import ExitStatus, ResultFilter, RunTerms, baseline_of, report_on
from evalset.runs.settling import SettlementIn, settle
from evalset.runs.starting import RunIn, run_answers
from evalset.runs.waiting import BATCH
from evalset.snapshots.reading import extent_of
from reviewer.accounts.actors import SignedInRequest, managed_assistants
from reviewer.accounts.forms import parse_form
from reviewer.paging import PAGE_SIZE
from reviewer.refusals import Conflict, Invalid, Refusal
from reviewer.schemas import parse_query


def runs(request: SignedInRequest) -> HttpResponse:
    wanted, refusal = parse_query(RunFilter, request.GET), None
    page = list_runs(request.user, wanted)
    if request.method == "POST":
        try:
            if "questions" in request.POST:
                return questions_file(request.user, request.POST.get("snapshot", ""))
            return redirect("runs:run", _start(request).id)
        except Refusal as cause:
            refusal = cause
    context = {
        "runs": page.rows,
        "next_cursor": page.next_cursor,
        "wanted": wanted,
        "chosen": request.POST.get("snapshot") or wanted.snapshot,
        "snapshots": snapshot_names(request.user),
        "assistants": managed_assistants(request.user).values_list("name", flat=True),
        "refusal": refusal,
    }
    return render(request, "runs/runs.html", context, status=refusal.status if refusal else 200)


def _start(request: SignedInRequest) -> Run:
    given = parse_form(RunIn, request.POST)
    if "ask" in request.POST:
        return run_ask(actor=request.user, given=given)
    if (upload := request.FILES.get("file")) is None:
        raise Invalid("Choose the file that holds the new answers.")
    lines = read_upload(request.user, upload, None)
    return run_answers(actor=request.user, given=given, lines=lines, most_at_once=BATCH)


def run(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    found, wanted = access_run(request.user, run_id), parse_query(ResultFilter, request.GET)
    if request.htmx and (not hasattr(found, "unfinished") or found.unfinished.error):
        return HttpResponseClientRefresh()  # The page that shows progress has no more to show.
    if hasattr(found, "unfinished"):
        context = {"run": found, "progress": progress_of(request.user, found)}
        return render(request, "runs/unfinished.html", context)
    report = report_on(request.user, found, wanted)
    rows, next_cursor = report.page(wanted.model_copy(update={"grouped": True}))
    shown = show(request.user, found, [row.case_id for row in rows])
    others = visible_runs(request.user).filter(unfinished=None).exclude(pk=run_id).order_by("-pk")
    baselines = dict.fromkeys([*filter(None, [report.baseline]), *others[:PAGE_SIZE]])
    return render(
        request,
        "runs/run.html",
        {
            "run": found,
            "report": report,
            "extent": extent_of(request.user, found.snapshot),
            "rows": list(zip(rows, shown, strict=True)),
            "next_cursor": next_cursor,
            "failures": Counter(
                row.outcome
                for row in report.rows
                if row.status(allow_unsure=True) == ExitStatus.FAILED
            ).most_common(),
            "wanted": wanted,
            "baselines": list(baselines),
            "unsure": min(
                (x.case_id for x in report.rows if x.outcome == Outcome.UNSURE), default=None
            ),
        },
    )


def counts(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    found = access_run(request.user, run_id)
    context = {"run": found, "report": report_on(request.user, found, RunTerms())}
    return render(request, "runs/runs.html#counts", context)


def junit(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    return junit_file(request.user, run_id, parse_query(RunTerms, request.GET))


@require_POST
def stop(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    stop_asking(actor=request.user, run_id=run_id)
    return redirect("runs:run", run_id)


@require_POST
def resume(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    resume_asking(actor=request.user, run_id=run_id)
    return redirect("runs:run", run_id)


def result(request: SignedInRequest, run_id: UUID, case_id: UUID) -> HttpResponse:
    found, refusal = access_run(request.user, run_id), None
    shown = access_result(request.user, found, case_id)
    if request.method == "POST":
        try:
            given = parse_form(SettlementIn, request.POST)
            settle(actor=request.user, run_id=run_id, case_id=case_id, given=given)
        except (Conflict, Invalid) as cause:
            refusal = cause
        else:
            return _after_settling(request, found, case_id, shown.outcome)
    context = {"run": found, "shown": shown, "case": shown.case, "refusal": refusal}
    if baseline := baseline_of(request.user, found, request.GET.get("baseline")):
        context |= {
            "baseline": baseline,
            "was": next(show(request.user, baseline, [case_id]), None),
        }
    return render(request, "runs/result.html", context, status=refusal.status if refusal else 200)


def _after_settling(
    request: SignedInRequest, run: Run, case_id: UUID, was: Outcome
) -> HttpResponse:
    following = next_to_settle(request.user, run, case_id) if was == Outcome.UNSURE else None
    messages.success(request, "Settled. Here is the next." if following else "Settled.")
    response = (
        redirect("runs:result", run.id, following) if following else redirect("runs:run", run.id)
    )
    if query := request.GET.urlencode():
        response["Location"] += f"?{query}"
    return response
