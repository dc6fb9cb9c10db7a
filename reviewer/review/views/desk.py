"""The review screen. Every reply is the whole desk, or only the line that says "not saved"."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from reviewer.accounts.actors import Permission, SignedInRequest, may
from reviewer.answers.models import Claim
from reviewer.refusals import Conflict, Refusal
from reviewer.review import decisions, leases
from reviewer.review.answering.trays import Tray, Trays
from reviewer.review.history import count_today, latest_today
from reviewer.review.leases import Lease
from reviewer.review.models import Decision, Lane, Reason, Skip, Verdict
from reviewer.review.queue import QueueFilter, count_waiting, waiting_for
from reviewer.review.unreviewable import count_unreviewable
from reviewer.review.views.context import after_decision, in_place, lane_context
from reviewer.review.views.evidence import evidence_pane
from reviewer.review.views.forms import decision_from, form_of
from reviewer.schemas import parse_query

_REASONS = [each for each in Reason.choices if each[0] != Reason.ANSWERABLE]
# A template takes many times longer over a name that is missing than over one that is empty.
_SELDOM_GIVEN = dict.fromkeys(["assessed", "history", "is_aside", "lapsed", "to_correct", "turn"])


@dataclass(frozen=True)
class Notice:
    tone: str
    badge: str
    message: str


@require_GET
def desk(request: SignedInRequest) -> HttpResponse:
    lease = leases.take_next(actor=request.user, wanted=_wanted(request))
    return _desk(request, lease, undoable=latest_today(request.user))


@require_GET
def claim(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    lease = leases.take_claim(actor=request.user, claim_id=claim_id)
    return _desk(request, lease, undoable=latest_today(request.user))


@require_POST
def decide(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    try:
        given = decision_from(request, claim_id)
        done = decisions.decide(actor=request.user, claim_id=claim_id, given=given)
    except Conflict as conflict:
        return _show_again(request, claim_id, conflict)
    decision = done.decision
    lease = leases.take_next(actor=request.user, wanted=_wanted(request), after=done.dossier)
    notice = Notice("good", "✓ Saved", _describe(decision, lease))
    return _desk(request, lease, notice, undoable=decision, more=after_decision(done))


@require_POST
def skip(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    dossier = leases.skip(actor=request.user, claim_id=claim_id)
    lease = leases.take_next(actor=request.user, wanted=_wanted(request), after=dossier)
    notice = Notice("", "Skipped", "Hidden from you for today")
    return _desk(request, lease, notice, just_skipped=claim_id)


@require_POST
def unskip(request: SignedInRequest, claim_id: UUID | None = None) -> HttpResponse:
    leases.unskip(actor=request.user, claim_id=claim_id)
    if claim_id:
        lease: Lease | None = leases.take_claim(actor=request.user, claim_id=claim_id)
    else:
        lease = leases.take_next(actor=request.user, wanted=_wanted(request))
    notice = Notice("good", "✓ Undone", "What you skipped is back")
    return _desk(request, lease, notice, undoable=latest_today(request.user))


@require_POST
def undo(request: SignedInRequest, decision_id: UUID) -> HttpResponse:
    # Here it takes one key and names no answer, which is too little to void a signature.
    done = decisions.undo(actor=request.user, decision_id=decision_id, spare_sign_off=True)
    undone = done.decision
    try:
        lease: Lease | None = leases.take_claim(actor=request.user, claim_id=undone.claim_id)
        message, typed = (
            "Decide it again",
            form_of(undone) if undone.reviewer_id == request.user.pk else None,
        )
    except Conflict as conflict:
        lease = leases.take_next(actor=request.user, wanted=_wanted(request))
        message, typed = str(conflict), None
    notice = Notice("good", "✓ Undone", message)
    return _desk(request, lease, notice, undoable=latest_today(request.user), typed=typed)


@require_POST
def renew(request: SignedInRequest, claim_id: UUID) -> HttpResponse:
    if not leases.renew(actor=request.user, claim_id=claim_id):
        raise Conflict("This claim is no longer with you.")
    return HttpResponse(status=204)


def _wanted(request: SignedInRequest) -> QueueFilter:
    return parse_query(QueueFilter, request.GET)


def _describe(decision: Decision, on_screen: Lease | None) -> str:
    if decision.claim.number == Claim.DECLINE and decision.verdict != Verdict.ESCALATE:
        return "Rightly declined" if decision.verdict == Verdict.ACCEPT else "It was answerable"
    same_answer = on_screen and on_screen.dossier.answer.id == decision.answer_id
    claim = f"Claim {decision.claim.number}" if same_answer else "Last claim"
    return f"{claim} {decision.get_verdict_display()}"


def _show_again(request: SignedInRequest, claim_id: UUID, conflict: Conflict) -> HttpResponse:
    """The claim as it is now, with all that was typed; or, if it is gone, the page untouched."""
    try:
        lease = leases.take_claim(actor=request.user, claim_id=claim_id)
    except Conflict:
        raise conflict from None
    notice = Notice("bad", "✕ Not saved", str(conflict))
    response = _desk(request, lease, notice, typed=request.POST)
    response.status_code = conflict.status
    return response


def _desk(
    request: SignedInRequest,
    lease: Lease | None,
    notice: Notice | None = None,
    *,
    undoable: Decision | None = None,
    just_skipped: UUID | None = None,
    typed: QueryDict | None = None,
    more: dict[str, object] | None = None,
) -> HttpResponse:
    person, wanted = request.user, _wanted(request)
    context: dict[str, object] = {
        **_SELDOM_GIVEN,
        "lease": lease,
        "notice": notice,
        "undoable": undoable,
        "just_skipped": just_skipped,
        "typed": defaultdict(str, typed.dict() if typed else {}),
        "filters": wanted.query_string,
        "decided_today": count_today(person).total(),
        "reasons": _REASONS,
        **(more or {}),
    }
    if lease:
        entry = lease.entry
        chosen = typed.getlist("evidence") if typed else []
        try:
            context |= evidence_pane(person, lease.dossier, entry, chosen)
        except Refusal:  # What was chosen is no longer in force.
            context |= evidence_pane(person, lease.dossier, entry, [])
        context |= lane_context(person, lease, wanted) | in_place(lease.dossier)
    else:
        if may(person, Permission.RULE):
            context["unreviewable"] = count_unreviewable()
            context["to_sign"] = Trays(person).count(Tray.SIGN_OFF)
        context["held_by_others"] = waiting_for(person, wanted).count()
        context["declines"] = count_waiting(person, QueueFilter(lane=Lane.DECLINED))
        skipped = Skip.objects.filter(person=person, day=timezone.localdate())
        context["skipped"] = skipped.exclude(claim__slots=None).count()
    return render(request, "review/desk.html#desk" if request.htmx else "review/desk.html", context)
