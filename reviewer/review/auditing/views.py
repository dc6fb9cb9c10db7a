from uuid import UUID

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_http_methods

from reviewer.accounts.actors import Permission, SignedInRequest, require
from reviewer.accounts.forms import parse_form
from reviewer.answers.choices import assistant_choices
from reviewer.refusals import Conflict, Invalid
from reviewer.review.auditing import verifying
from reviewer.review.auditing.day_sheet import day_sheet
from reviewer.review.auditing.evidence import evidence_file
from reviewer.review.auditing.record import access_record
from reviewer.review.auditing.releasable import DayFilter, releasable_on
from reviewer.review.auditing.search import EventFilter, current_head, search_ledger
from reviewer.review.auditing.timeline import timeline_of
from reviewer.review.auditing.wording import kinds
from reviewer.zones import forms_zone, viewers_zone


@require_http_methods(["GET", "POST"])
def ledger(request: SignedInRequest) -> HttpResponse:
    """A POST starts a verification. A refusal is shown in place, so nothing typed is lost."""
    require(request.user, Permission.AUDIT)
    context: dict[str, object] = {"kinds": kinds()}
    status = 200
    if request.method == "POST":
        try:
            verifying.start_verification(actor=request.user, earlier_head=request.POST.get("head"))
            return redirect(request.get_full_path())
        except (Conflict, Invalid) as refusal:
            context["verify_error"], status = refusal, refusal.status
    try:
        with timezone.override(forms_zone(request)):
            wanted = parse_form(EventFilter, request.GET)
        context |= dict(search_ledger(request.user, wanted))
    except Invalid as refusal:
        context |= {"error": refusal, "head": current_head()}
        status = refusal.status
    context["run"] = verifying.latest_verification(request.user)
    return render(request, "auditing/ledger.html", context, status=status)


@require_GET
def verification(request: SignedInRequest) -> HttpResponse:
    run = verifying.latest_verification(request.user)
    return render(request, "auditing/ledger.html#verification", {"run": run})


@require_GET
def releasable(request: SignedInRequest) -> HttpResponse:
    require(request.user, Permission.AUDIT)
    context: dict[str, object] = {"assistants": assistant_choices(request.user)}
    status = 200
    try:
        context |= dict(releasable_on(request.user, parse_form(DayFilter, request.GET)))
    except Invalid as refusal:
        context["error"], status = refusal, refusal.status
    return render(request, "auditing/releasable.html", context, status=status)


@require_GET
def releasable_sheet(request: SignedInRequest) -> StreamingHttpResponse:
    require(request.user, Permission.AUDIT)
    return day_sheet(request.user, parse_form(DayFilter, request.GET))


@require_GET
def timeline(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    record = access_record(request.user, answer_id)
    with timezone.override(viewers_zone(request)):  # Its details name moments too.
        happenings = timeline_of(record)
    context = {
        "record": record,
        "answer": record.dossier.answer,
        "release": record.release,
        "happenings": happenings,
    }
    return render(request, "auditing/timeline.html", context)


@require_GET
def evidence(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    return evidence_file(access_record(request.user, answer_id))
