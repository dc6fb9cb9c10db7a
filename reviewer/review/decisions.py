"""Deciding a claim, and undoing that. Each locks the answer, appends a fact, and restates."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import access_claim, audiences_of
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.dossier import Dossier, Entry, breaches
from reviewer.answers.models import Citation, Violation
from reviewer.ledger import chain
from reviewer.refusals import Conflict, Invalid, NotFound
from reviewer.review import seen
from reviewer.review.attachments import check_attachments
from reviewer.review.audit import CLAIM_DECIDED, DECISION_UNDONE
from reviewer.review.inputs import DecisionIn
from reviewer.review.models import Decision, Lane, Reason, Slot, Undo, Verdict
from reviewer.review.state import narrow_audience, restate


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
    if given.citations:
        freeze_readerships()
    dossier = access_claim(actor, claim_id, lock=True)
    entry = dossier.entry(claim_id)
    history, slots = _history_and_slots(claim_id)
    saw = seen.read(actor, claim_id, given.seen)
    digest = _digest(given)
    if earlier := next((each for each in history if each.lease == saw.lease), None):
        return Done(_same_as(earlier, digest), dossier, is_repeat=True)

    standing = [decision for decision in history if not decision.is_undone]
    slot = _slot_to_use(actor, saw.lease, slots, standing)
    if saw.evidence != seen.fingerprint(seen.shown(dossier, entry.cited)):
        raise EvidenceMoved
    _check_verdict(given, entry, slot)
    attached = check_attachments(actor, dossier, claim_id, given.citations or [])
    if (
        given.reason == Reason.WRONG_CITATION
        and attached
        and _places(attached) == _places(entry.cited)
    ):
        raise Invalid("That is the evidence that was cited. Choose what it should have been.")

    decision = Decision.objects.create(
        answer_id=dossier.answer.id,
        claim=entry.claim,
        number=len(history) + 1,
        reviewer=actor,
        lease=saw.lease,
        digest=digest,
        lane=slot.lane,
        shown=seen.shown(dossier, [*entry.cited, *attached]),
        leased_at=slot.leased_at or dossier.as_of,
        decided_at=dossier.as_of,
        verdict=given.verdict,
        reason=given.reason or "",
        correction=(given.correction or "").strip(),
        unanswerable=bool(given.unanswerable),
        failing_words=(given.failing_words or "").strip(),
        note=(given.note or "").strip(),
    )
    if attached:
        _attach(dossier, entry, decision, attached)
    restate(dossier, entry, [*standing, decision], slots, used=slot)
    chain.record(actor, CLAIM_DECIDED, {decision.id: [decision, *attached]})
    return Done(decision, dossier)


@transaction.atomic
def undo(*, actor: Person, decision_id: UUID) -> Done:
    require(actor, Permission.REVIEW)
    visible = Decision.objects.filter(answer__state__audience__in=audiences_of(actor))
    claim_id = visible.filter(pk=decision_id).values_list("claim", flat=True).first()
    if claim_id is None:
        raise NotFound("decision")
    dossier = access_claim(actor, claim_id, lock=True)
    history, slots = _history_and_slots(claim_id)
    decision = next(each for each in history if each.id == decision_id)
    if decision.reviewer_id != actor.pk:
        require(actor, Permission.RULE)
    if decision.is_undone:
        return Done(decision, dossier, is_repeat=True)

    others = [each for each in history if each != decision and not each.is_undone]
    if any(each.lane == Lane.ESCALATED and each.number > decision.number for each in others):
        raise Conflict("A lead has since ruled on this claim. That ruling must be undone first.")
    undone = Undo.objects.create(decision=decision, person=actor, undone_at=timezone.now())
    restate(dossier, dossier.entry(claim_id), others, slots)
    chain.record(actor, DECISION_UNDONE, {decision.id: [undone]})
    return Done(decision, dossier)


def _history_and_slots(claim_id: UUID) -> tuple[list[Decision], list[Slot]]:
    history = Decision.objects.filter(claim=claim_id).select_related("undo").order_by("number")
    slots = Slot.objects.filter(claim=claim_id).select_for_update().order_by("pk")
    return list(history), list(slots)


def _digest(given: DecisionIn) -> str:
    return seen.fingerprint(given.model_dump_json(exclude={"seen"}, exclude_none=True))


def _same_as(earlier: Decision, digest: str) -> Decision:
    if earlier.is_undone:
        raise Conflict("Your earlier decision on this claim was undone. Look at it again.")
    if earlier.digest != digest:
        raise Conflict(f"You had already {earlier.get_verdict_display()} this. Undo that first.")
    return earlier


def _slot_to_use(person: Person, lease: UUID, slots: list[Slot], standing: list[Decision]) -> Slot:
    slot = next((slot for slot in slots if slot.lease == lease), None)
    if slot is None:
        raise Conflict("This claim is no longer with you: it was skipped, or someone else took it.")
    if any(decision.reviewer_id == person.pk for decision in standing):
        raise Conflict("You have already decided this claim.")
    if slot.lane == Lane.ESCALATED:
        require(person, Permission.RULE)
    return slot


def _check_verdict(given: DecisionIn, entry: Entry, slot: Slot) -> None:
    if given.verdict == Verdict.REJECT:
        given.check_rejection_of(entry.claim.text)
    if given.verdict == Verdict.ACCEPT and breaches(entry.cited) and not given.citations:
        raise Invalid("This claim failed the gate. To accept it, attach evidence that supports it.")
    failed = {citation.violation for citation in entry.cited} - {"", Violation.IMPRECISE_CITATION}
    if given.verdict == Verdict.NOT_A_CLAIM and failed:
        raise Invalid(
            "This cites evidence that failed the gate. Reject it, or attach better evidence."
        )
    if given.verdict == Verdict.ESCALATE and slot.lane == Lane.ESCALATED:
        raise Invalid("This claim is already with the leads. Skip it to leave it to another.")


def _places(citations: list[Citation]) -> set[object]:
    return {citation.place for citation in citations}


def _attach(dossier: Dossier, entry: Entry, decision: Decision, attached: list[Citation]) -> None:
    for citation in attached:
        citation.decision_id = decision.id
    entry.citations += Citation.objects.bulk_create(attached)
    narrow_audience(dossier)
