"""Deciding a claim, and undoing that. Each locks the answer, appends a fact, and restates."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import audiences_of
from reviewer.answers.dossier import Dossier
from reviewer.refusals import Conflict, NotFound
from reviewer.review import seen
from reviewer.review.dockets import lock_claim
from reviewer.review.events import CLAIM_DECIDED, DECISION_UNDONE
from reviewer.review.inputs import DecisionIn
from reviewer.review.models import Decision, Lane, Slot, Undo
from reviewer.review.risk import heed_new_evidence
from reviewer.review.state import restate
from reviewer.review.verdicts import check_verdict, new_evidence
from spans import bulk


class EvidenceMoved(Conflict):
    def __init__(self) -> None:
        super().__init__("The source changed while you were reading. Look at the evidence again.")


@dataclass(frozen=True)
class Done:
    decision: Decision
    dossier: Dossier
    is_repeat: bool = False


@transaction.atomic
def decide(*, actor: Person, claim_id: UUID, given: DecisionIn) -> Done:
    require(actor, Permission.REVIEW)
    docket = lock_claim(actor, claim_id)
    dossier, history = docket.dossier, docket.history[claim_id]
    entry, saw, digest = (
        dossier.entry(claim_id),
        seen.read(actor, claim_id, given.seen),
        _digest(given),
    )
    if earlier := next((each for each in history if each.lease == saw.lease), None):
        return Done(_same_as(earlier, digest), dossier, is_repeat=True)

    slot = _slot_to_use(actor, saw.lease, docket.slots[claim_id])
    if saw.evidence != seen.fingerprint(seen.shown(dossier, entry.evidence)):
        raise EvidenceMoved
    check_verdict(given, dossier, entry, slot)
    evidence = new_evidence(actor, given, dossier, entry)
    attached = evidence or []

    decision = Decision(
        answer_id=dossier.answer.id,
        claim=entry.claim,
        number=len(history) + 1,
        reviewer=actor,
        lease=saw.lease,
        digest=digest,
        lane=slot.lane,
        shown=seen.shown(dossier, [*entry.evidence, *attached]),
        leased_at=slot.leased_at or dossier.as_of,
        decided_at=dossier.as_of,
        verdict=given.verdict,
        reason=given.reason or "",
        correction=(given.correction or "").strip(),
        unanswerable=bool(given.unanswerable),
        failing_words=(given.failing_words or "").strip(),
        note=(given.note or "").strip(),
        replaces_evidence=evidence is not None,
    )
    Decision.undo.related.set_cached_value(decision, None)  # Saves asking for what cannot be there.
    history.append(decision)
    for citation in attached:
        citation.decision_id = decision.id
    bulk.insert([decision, *attached])
    entry.citations += attached
    raised = heed_new_evidence(dossier) if given.citations else {}
    restate(
        actor, docket, {CLAIM_DECIDED: {decision.id: [decision, *attached]}, **raised}, used=slot
    )
    return Done(decision, dossier)


@transaction.atomic
def undo(*, actor: Person, decision_id: UUID, spare_sign_off: bool = False) -> Done:
    require(actor, Permission.REVIEW)
    visible = Decision.objects.filter(answer__state__audience__in=audiences_of(actor))
    claim_id = visible.filter(pk=decision_id).values_list("claim", flat=True).first()
    if claim_id is None:
        raise NotFound("decision")
    docket = lock_claim(actor, claim_id)
    history = docket.history[claim_id]
    decision = next(each for each in history if each.id == decision_id)
    if decision.reviewer_id != actor.pk:
        require(actor, Permission.RULE)
    if decision.is_undone:
        return Done(decision, docket.dossier, is_repeat=True)

    if any(x.lane == Lane.ESCALATED and not x.is_undone for x in history[decision.number :]):
        raise Conflict("A lead has since ruled on this claim. That ruling must be undone first.")
    if docket.dossier.answer.state.replaced_by_id and _is_carried_over(decision):
        raise Conflict("The corrected answer has kept this decision. Undo it there first.")
    if spare_sign_off and docket.dossier.answer.state.sign_off_id:
        raise Conflict("That answer is signed. To void the sign-off, undo on the answer's page.")
    undone = Undo.objects.create(decision=decision, person=actor, undone_at=docket.dossier.as_of)
    restate(actor, docket, {DECISION_UNDONE: {decision.id: [undone]}})
    return Done(decision, docket.dossier)


def _is_carried_over(decision: Decision) -> bool:
    copies = Decision.objects.standing().filter(answer__corrects=decision.answer_id)
    return copies.filter(carried_from=decision).exists()


def _digest(given: DecisionIn) -> str:
    return seen.fingerprint(given.model_dump_json(exclude={"seen"}, exclude_none=True))


def _same_as(earlier: Decision, digest: str) -> Decision:
    if earlier.is_undone:
        raise Conflict("Your earlier decision on this claim was undone. Look at it again.")
    if earlier.digest != digest:
        raise Conflict(f"You had already {earlier.get_verdict_display()} this. Undo that first.")
    return earlier


def _slot_to_use(person: Person, lease: UUID, slots: list[Slot]) -> Slot:
    slot = next((slot for slot in slots if slot.lease == lease), None)
    if slot is None:
        raise Conflict(
            "This claim is no longer with you: it was skipped, someone else took it, or it needs "
            "no review any more."
        )
    if str(person.pk) in slot.decided_by:
        raise Conflict("You have already decided this claim, or you wrote it.")
    if slot.lane == Lane.ESCALATED:
        require(person, Permission.RULE)
    return slot
