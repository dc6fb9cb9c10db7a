"""The rows and events that reviewers leave, written many answers at a time and without leases."""

from datetime import timedelta

from django.db import transaction

from reviewer.review import seen
from reviewer.review.answering.signing import fingerprint, sign_off
from reviewer.review.dockets import lock_answers
from reviewer.review.events import CLAIM_DECIDED, DECISION_UNDONE
from reviewer.review.models import ON_REQUEST, Decision, Reason, Undo, Verdict
from reviewer.review.state import restate
from spans import bulk
from spans.facts import new_id

REJECTED, UNDONE, DISAGREED = 0.2, 0.02, 0.05
REASONS = {
    Reason.CONDITION_OMITTED: 8,
    Reason.CONTRADICTED: 5,
    Reason.NOT_IN_SOURCE: 4,
    Reason.WRONG_CITATION: 1,
    Reason.OUTDATED_SOURCE: 1,
    Reason.OTHER: 1,
}


@transaction.atomic
def review(reviewer, answer_ids, luck):
    """Decides each claim that is owed a review."""
    docket, decisions, undos = lock_answers(answer_ids), [], []
    for dossier in docket.dossiers:
        for entry in dossier.entries:
            slots, history = docket.slots[entry.claim.id], docket.history[entry.claim.id]
            if not slots or slots[0].lane in ON_REQUEST:
                continue
            decision = _decision(reviewer, dossier, entry, slots[0].lane, history, luck)
            Decision.undo.related.set_cached_value(decision, None)
            if luck.random() < UNDONE:
                undos.append(Undo(decision=decision, person=reviewer, undone_at=dossier.as_of))
            history.append(decision)
            decisions.append(decision)
    bulk.insert([*decisions, *undos])
    facts = {
        CLAIM_DECIDED: {each.id: [each] for each in decisions},
        DECISION_UNDONE: {each.decision_id: [each] for each in undos},
    }
    restate(reviewer, docket, facts)


def _decision(reviewer, dossier, entry, lane, history, luck):
    verdict = Verdict.REJECT if luck.random() < REJECTED else Verdict.ACCEPT
    if history and luck.random() > DISAGREED:
        verdict = Verdict(history[-1].verdict)
    decision = Decision(
        answer_id=dossier.answer.id,
        claim_id=entry.claim.id,
        number=len(history) + 1,
        reviewer_id=reviewer.pk,
        lease=new_id(),
        digest=seen.fingerprint(entry.claim.text),
        lane=lane,
        shown=seen.shown(dossier, entry.evidence),
        leased_at=dossier.as_of - timedelta(seconds=luck.lognormvariate(2.8, 0.7)),
        decided_at=dossier.as_of,
        verdict=verdict.value,
    )
    if verdict == Verdict.REJECT:
        decision.reason = luck.choices(list(REASONS), list(REASONS.values()))[0].value
        decision.correction = entry.evidence[0].quote
    return decision


@transaction.atomic
def sign(lead, answer_id):
    shown = fingerprint(lock_answers([answer_id]))
    sign_off(actor=lead, answer_id=answer_id, shown=shown, prove=lambda: "password")
