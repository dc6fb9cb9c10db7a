"""An answer's own page: its claims, their evidence, and who decided what."""

from uuid import UUID

import orjson
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from reviewer.accounts.actors import Permission, SignedInRequest, may
from reviewer.accounts.models import Person, Risk, Role
from reviewer.accounts.risk_rules import rank
from reviewer.answers.access import access_answer
from reviewer.answers.dossier import Dossier
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.release import release_of
from reviewer.answers.status import State, Status
from reviewer.review import decisions
from reviewer.review.answering.reviews import reviews_of, source_news
from reviewer.review.answering.roster import Roster
from reviewer.review.answering.signatures import signatures_on
from reviewer.review.answering.signers import Parts
from reviewer.review.answering.signing import obstacles
from reviewer.review.correctable import can_be_corrected
from reviewer.review.history import whole_history
from reviewer.review.models import Decision
from reviewer.review.queue import decidable_by

Context = dict[str, object]


@require_GET
def answer(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    if Role.READER in request.user.roles and not may(request.user, Permission.READ_ANSWERS):
        return redirect("corrections:read", answer_id)
    return answer_page(request, answer_id)


@require_POST
def undo(request: SignedInRequest, decision_id: UUID) -> HttpResponse:
    decision = decisions.undo(actor=request.user, decision_id=decision_id).decision
    messages.success(request, "The decision is undone, and stays on record.")
    return redirect("review:answer", decision.answer_id)


def answer_page(
    request: SignedInRequest, answer_id: UUID, *, status: int = 200, **more: object
) -> HttpResponse:
    person = request.user
    dossier = access_answer(person, answer_id)
    context = {
        **whole_answer(person, dossier, whole_history(dossier)),
        **_next_steps(person, dossier),
        **_assignment(person, dossier),
        **more,
    }
    return render(request, "review/answer.html", context, status=status)


def whole_answer(
    person: Person, dossier: Dossier, history: dict[UUID, list[Decision]], *, in_full: bool = False
) -> Context:
    """What this page and the signer's have in common. `in_full` adds each quote's surroundings."""
    answer, entitlements = dossier.answer, Entitlements()
    reviews = reviews_of(person, dossier, history, in_full=in_full)
    context: Context = {
        "answer": answer,
        "now": dossier.as_of,
        "release": release_of(dossier, entitlements),
        "reviews": reviews,
        "news": source_news(reviews),
        "metadata": _in_words(answer.metadata),
        "raises": answer.risk_raises.select_related("person").order_by("pk"),
        "signatures": signatures_on(answer) if answer.state.risk == Risk.HIGH else [],
        "obstacles": obstacles(dossier, entitlements),
    }
    if answer.state.status == Status.AWAITING_SIGNOFF:
        parts = Parts([answer])
        context["signers"] = parts.signers(answer, Roster(answer.state.audience_id))
        context["bar"] = parts.bar(person, answer)
    return context


def _next_steps(person: Person, dossier: Dossier) -> Context:
    answer, state = dossier.answer, dossier.answer.state
    if answer.is_blocked or not (state.is_in_use and may(person, Permission.REVIEW)):
        return {}
    owed = decidable_by(person).filter(answer=answer).values_list("claim", flat=True)
    unreviewed = (each.claim.id for each in dossier.entries if each.state == State.UNREVIEWED)
    higher = [risk for risk in Risk if rank(risk) > rank(state.risk) and not answer.is_declined]
    return {
        "open_claims": {*owed, *unreviewed},
        "may_correct": can_be_corrected(dossier),
        "higher_risks": higher,
    }


def _assignment(person: Person, dossier: Dossier) -> Context:
    state = dossier.answer.state
    if not (state.assignee_id or (state.is_open and may(person, Permission.RUN_QUEUE))):
        return {}
    reviewers = Roster(state.audience_id).who_may(Permission.REVIEW, state.audience_id)
    return {
        "is_stranded": state.assignee_id and state.assignee not in reviewers,
        "reviewers": reviewers,
    }


def _in_words(metadata: str) -> list[tuple[str, str]]:
    return [
        (name, value if isinstance(value, str) else orjson.dumps(value).decode())
        for name, value in orjson.loads(metadata).items()
    ]
