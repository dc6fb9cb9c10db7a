"""One case's page. Every button of its editor sends all of it, so nothing typed is lost."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from evalset.amending import OpenCase, access_case, amend_case
from evalset.catalogue import browsing
from evalset.catalogue.finding import CaseFilter, listings
from evalset.history import history_of
from evalset.marking import add_case
from evalset.views.forms import amendment_from, mark_as_pressed
from reviewer.accounts.actors import SignedInRequest
from reviewer.refusals import Conflict, Invalid, NotFound, Refusal
from reviewer.review import picker
from reviewer.review.attachments import check_attachments
from reviewer.review.exhibits import lay_out
from reviewer.review.picker_panel import panel, stand_in


@require_POST
def add(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    case_id, is_new = add_case(actor=request.user, claim_id=claim_id)
    messages.success(request, "It is now a case." if is_new else "It was a case already.")
    return redirect("evalset:case", case_id)


@require_http_methods(["GET", "POST"])
def case(request: SignedInRequest, case_id: UUID) -> HttpResponse:
    found, form = access_case(request.user, case_id), request.POST
    if request.method == "GET" or "press" in form or "picking" in form:
        return _page(request, found)
    try:
        if "mark" in form:
            messages.success(request, mark_as_pressed(request.user, [case_id], form))
            return redirect("evalset:case", case_id)
        given = amendment_from(request.user, found, form)
        amend_case(actor=request.user, case_id=case_id, given=given)
    except (Conflict, Invalid, NotFound) as refusal:
        return _page(request, access_case(request.user, case_id), refusal)
    return _onward(request, found)


def _onward(request: SignedInRequest, was: OpenCase) -> HttpResponse:
    """Stale cases are worked through in turn."""
    stale = browsing.awaiting_confirmation(listings(request.user, CaseFilter()))
    following = stale.order_by("pk").values_list("pk", flat=True)
    if was.case.is_stale and (next_id := following.first()):
        messages.success(request, "That case is saved. This is the next stale one.")
        return redirect("evalset:case", next_id)
    messages.success(request, "The case is saved.")
    return redirect("evalset:case", was.case.id)


def _is_picking(form: QueryDict) -> bool:
    return form["press"] == "pick" if "press" in form else "picking" in form


def _page(
    request: SignedInRequest, found: OpenCase, refusal: Refusal | None = None
) -> HttpResponse:
    person, form, dossier = request.user, request.POST, found.dossier
    chosen = [] if form.get("press") == "revert" else list(dict.fromkeys(form.getlist("evidence")))
    try:
        given = picker.chosen_citations(person, dossier.answer, chosen)
        shown = check_attachments(person, dossier, found.case.claim_id, given) or found.evidence
    except Refusal as cause:
        shown, refusal = [], refusal or cause
    is_editing = "seen" in form
    correction = form.get("correction", "") if is_editing else found.case.correction or ""
    entry = stand_in(correction or found.case.claim, found.evidence)
    context = {
        "case": found.case,
        "left_out": found.left_out,
        # Kept through the choosing of evidence, and renewed once a conflict has been shown.
        "seen": form["seen"] if is_editing and not isinstance(refusal, Conflict) else found.seen,
        "correction": correction,
        "unanswerable": "unanswerable" in form if is_editing else found.case.unanswerable,
        "row": {"chosen": chosen},  # As the picker's template names it.
        "exhibits": lay_out(dossier, found.case.claim, shown),
        "picker": _is_picking(form) and panel(person, dossier, entry, chosen, form),
        "history": history_of(found.case),
        "group_size": listings(person, CaseFilter(like=found.case.id)).count(),
        "refusal": refusal,
    }
    return render(request, "evalset/case.html", context, status=refusal.status if refusal else 200)
