"""The forms of an answer's page, and the signer's page."""

from collections.abc import Callable
from functools import partial, wraps
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from reviewer.accounts.actors import Permission, SignedInRequest, require
from reviewer.accounts.forms import parse_form
from reviewer.accounts.reauthentication import confirm_path, confirmed_by, spend_confirmation
from reviewer.answers.access import access_answer
from reviewer.refusals import Conflict, Invalid
from reviewer.review import risk
from reviewer.review.answering import assigning, signing
from reviewer.review.answering.inputs import AssignmentIn, RetirementIn, RiskIn
from reviewer.review.answering.retiring import retire_answer
from reviewer.review.dockets import Docket
from reviewer.review.history import whole_history
from reviewer.review.views.answer import answer_page, whole_answer
from reviewer.zones import forms_zone


def _lead_form(act: Callable[[SignedInRequest, UUID], str]) -> Callable[..., HttpResponse]:
    """`act` says what it did. If it refuses, the page comes back with all that was typed."""

    @require_POST
    @wraps(act)
    def view(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
        require(request.user, Permission.RUN_QUEUE)
        try:
            messages.success(request, act(request, answer_id))
        except (Invalid, Conflict) as refusal:
            messages.error(request, f"Not saved. {refusal}")
            typed = {act.__name__: request.POST}
            return answer_page(request, answer_id, status=refusal.status, typed=typed)
        return redirect("review:answer", answer_id)

    return view


@_lead_form
def assign(request: SignedInRequest, answer_id: UUID) -> str:
    typed = {name: request.POST.get(name) or None for name in AssignmentIn.model_fields}
    with timezone.override(forms_zone(request)):
        given = parse_form(AssignmentIn, typed)
    dossier = assigning.assign(actor=request.user, answer_id=answer_id, given=given)
    state = dossier.answer.state
    if state.due_at and state.due_at <= dossier.as_of:
        return "Saved. That due time has passed, so every reviewer is offered it."
    return f"Assigned to {state.assignee}." if state.assignee else "Saved. Anyone may review it."


@_lead_form
def raise_risk(request: SignedInRequest, answer_id: UUID) -> str:
    given = parse_form(RiskIn, request.POST)
    risk.raise_risk(actor=request.user, answer_id=answer_id, risk=given.risk, reason=given.reason)
    return f"It is now at {given.risk.label.lower()}."


@_lead_form
def retire(request: SignedInRequest, answer_id: UUID) -> str:
    reason = parse_form(RetirementIn, request.POST).reason
    retire_answer(actor=request.user, answer_id=answer_id, reason=reason)
    return "The answer is retired, and stays on record."


@require_POST
def return_stranded(request: SignedInRequest) -> HttpResponse:
    count = assigning.return_stranded(actor=request.user)
    messages.success(request, f"{count:,} answer{pluralize(count)} returned to the queue.")
    return redirect("review:queue")


class _NotConfirmed(Exception):
    """All is in order, but for signing in again."""


@require_http_methods(["GET", "POST"])
def sign(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    require(request.user, Permission.SIGN_OFF)
    if request.method == "GET":
        return _signers_page(request, answer_id, read=request.GET.get("shown"))
    shown = request.POST.get("shown", "")
    try:
        prove = partial(_spend, request)
        signing.sign_off(actor=request.user, answer_id=answer_id, shown=shown, prove=prove)
    except _NotConfirmed:
        # What they read goes along, so that a change while they are away is pointed out.
        return redirect(confirm_path(f"{request.path}?{urlencode({'shown': shown})}#signature"))
    except Conflict as conflict:
        return _signers_page(request, answer_id, read=shown, status=conflict.status)
    messages.success(request, "You have signed it. It may now be released.")
    return redirect("review:answer", answer_id)


def _spend(request: SignedInRequest) -> str:
    if not (method := confirmed_by(request)):
        raise _NotConfirmed
    spend_confirmation(request)
    return method


def _signers_page(
    request: SignedInRequest, answer_id: UUID, *, read: str | None, status: int = 200
) -> HttpResponse:
    """`read` is the fingerprint of the page that they came from."""
    dossier = access_answer(request.user, answer_id)
    history = whole_history(dossier)
    shown = signing.fingerprint(Docket([dossier], history))
    context = whole_answer(request.user, dossier, history, in_full=True) | {
        "is_signing": True,
        "shown": shown,
        "has_moved": read not in (None, shown),
        "was_refused": status != 200,
        "meaning": signing.MEANING,
        "is_confirmed": confirmed_by(request),
    }
    return render(request, "answering/sign.html", context, status=status)
