"""The overview, and a page for each thing that can be held or purged. Forms post to their page."""

from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_GET, require_http_methods

from reviewer.accounts.actors import (
    Actor,
    Permission,
    SignedInRequest,
    access_assistant,
    managed_assistants,
    may,
    require,
)
from reviewer.accounts.forms import parse_form
from reviewer.library.access import access_document, is_purged
from reviewer.paging import PAGE_SIZE, paginate
from reviewer.refusals import Conflict, Invalid
from reviewer.retention import answers, documents, holds, periods, records, requesters
from reviewer.retention.inputs import LiftingIn, PageQuery, PeriodIn, ReasonIn, RequesterIn
from reviewer.schemas import parse_query

Context = dict[str, object]


@require_GET
def overview(request: SignedInRequest) -> HttpResponse:
    person, cursor = request.user, parse_query(PageQuery, request.GET).cursor
    purges = paginate(records.visible_purges(person), cursor)
    every_hold = holds.visible_holds(person).order_by("-pk")
    context = {
        "assistants": records.visible_periods(person),
        "managed": set(managed_assistants(person)) if may(person, Permission.PURGE) else (),
        "holds": [*every_hold.filter(lifting=None), *every_hold.exclude(lifting=None)[:PAGE_SIZE]],
        "documents": records.visible_document_purges(person).order_by("-pk")[:PAGE_SIZE],
        "purges": purges.rows,
        "next_cursor": purges.next_cursor,
    }
    return render(request, "retention/overview.html", context)


@require_http_methods(["GET", "POST"])
def answer(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    lead = request.user
    require(lead, Permission.PURGE)
    found = holds.access_answer_row(lead, answer_id)

    def purge() -> str:
        ids = answers.purge_answer(actor=lead, answer_id=answer_id, reason=_reason(request))
        return _purged(len(ids))

    context: Context = {"answer": found}
    try:
        context["family"] = answers.answers_to_purge(lead, answer_id)
    except Conflict as obstacle:
        context["obstacle"] = obstacle
    return _page(request, found, holds.holds_over(found), purge, context)


@require_http_methods(["GET", "POST"])
def requester(request: SignedInRequest) -> HttpResponse:
    """Even the search is posted, so that the id stays out of addresses and browsers' history."""
    lead, who = request.user, request.POST.get("requester", "")
    require(lead, Permission.PURGE)
    context: Context = {"typed": request.POST}
    status = 200
    if request.method == "POST":
        try:
            if "purge" in request.POST:
                done = requesters.purge_requester(
                    actor=lead, requester=who, reason=_reason(request)
                )
                messages.success(request, _purged(done.answers))
                if not done.kept:
                    return redirect("retention:overview")
        except Invalid as refusal:
            context["error"], status = refusal, refusal.status
        context |= _asked_by(lead, who)
    return render(request, "retention/requester.html", context, status=status)


def _asked_by(lead: Actor, who: str) -> Context:
    try:
        tally = requesters.tally(lead, parse_form(RequesterIn, {"requester": who}).requester)
    except Invalid as refusal:
        return {"error": refusal}
    listed = paginate(requesters.asked_by(lead, who), None).rows
    free = requesters.free_to_purge(lead, who).filter(pk__in=[each.pk for each in listed])
    return {
        "tally": tally,
        "answers": listed,
        "free": set(free.values_list("pk", flat=True)),
        "unlisted": tally.answers + tally.kept - len(listed),
    }


@require_http_methods(["GET", "POST"])
def document(request: SignedInRequest, key: str) -> HttpResponse:
    lead = request.user
    require(lead, Permission.PURGE)
    found = access_document(lead, key)

    def purge() -> str:
        documents.purge_document(actor=lead, key=key, reason=_reason(request))
        return "The document is purged. Its files and its quotes are being removed now."

    context: Context = {"document": found, "is_purged": is_purged(found)}
    try:
        documents.require_purgeable(lead, found)
        context["reach"] = documents.reach_of(lead, found)
    except Conflict as obstacle:
        context["obstacle"] = obstacle
    return _page(request, found, Q(document=found), purge, context)


@require_http_methods(["GET", "POST"])
def assistant(request: SignedInRequest, assistant_id: int) -> HttpResponse:
    found = access_assistant(request.user, assistant_id)

    def set_period() -> str:
        typed = {"days": request.POST.get("days") or None, "confirm": "confirm" in request.POST}
        given = parse_form(PeriodIn, typed)
        periods.set_period(actor=request.user, assistant=found, given=given)
        return "The period is set." if given.days else "Its answers are now kept for good."

    return _page(request, found, Q(assistant=found), set_period, {"assistant": found})


def _page(
    request: SignedInRequest,
    target: holds.Target,
    reaching: Q,
    act: Callable[[], str],
    context: Context,
) -> HttpResponse:
    """A refusal is shown in place, so nothing typed is lost."""
    status = 200
    if request.method == "POST":
        try:
            messages.success(request, _change_holds(request, target) or act())
            return redirect(request.path)
        except periods.Unconfirmed as unconfirmed:
            context["forecast"] = unconfirmed.forecast
        except (Conflict, Invalid) as refusal:
            context["error"], status = refusal, refusal.status
    context["holds"] = holds.visible_holds(request.user).filter(reaching).order_by("-pk")
    context |= {"target": target, "typed": request.POST}
    return render(request, f"retention/{target._meta.model_name}.html", context, status=status)


def _change_holds(request: SignedInRequest, target: holds.Target) -> str | None:
    if "hold" in request.POST:
        holds.place_hold(actor=request.user, target=target, reason=_reason(request))
        return "The legal hold is in place."
    if "lift" in request.POST:
        given = parse_form(LiftingIn, {"hold": request.POST["lift"], "reason": _reason(request)})
        holds.lift_hold(actor=request.user, hold_id=given.hold, reason=given.reason)
        return "The legal hold is lifted."
    return None


def _purged(count: int) -> str:
    return f"{count:,} answer{pluralize(count, ' was,s were')} purged."


def _reason(request: SignedInRequest) -> str:
    return parse_form(ReasonIn, request.POST).reason
