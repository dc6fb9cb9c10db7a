"""An answer's own page: its claims, their evidence, and who decided what."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from reviewer.accounts.actors import Permission, SignedInRequest, may
from reviewer.answers.access import access_answer
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.release import release_of
from reviewer.review import decisions
from reviewer.review.exhibits import label
from reviewer.review.history import visible_history
from reviewer.review.queue import decidable_by


@require_GET
def answer(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    person = request.user
    dossier = access_answer(person, answer_id)
    history = visible_history(person, dossier)
    citations = [citation for entry in dossier.entries for citation in entry.citations]
    exhibits = dict(zip(citations, label(dossier, citations), strict=True))
    open_claims = set()
    if may(person, Permission.REVIEW):
        open_claims = set(
            decidable_by(person).filter(answer=answer_id).values_list("claim", flat=True)
        )
    rows = [
        {
            "entry": entry,
            "cited": [exhibits[citation] for citation in entry.cited],
            "history": [
                (decision, [exhibits[citation] for citation in entry.attached_by(decision.id)])
                for decision in history[entry.claim.id]
            ],
            "is_open": entry.claim.id in open_claims,
        }
        for entry in dossier.entries
    ]
    context = {
        "answer": dossier.answer,
        "release": release_of(dossier, Entitlements()),
        "rows": rows,
    }
    return render(request, "review/answer.html", context)


@require_POST
def undo(request: SignedInRequest, decision_id: UUID) -> HttpResponse:
    decision = decisions.undo(actor=request.user, decision_id=decision_id).decision
    messages.success(request, "The decision is undone, and stays on record.")
    return redirect("review:answer", decision.answer_id)
