"""Whether a verdict can be given on a claim, and on which evidence it then rests."""

from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.models import Citation, Violation
from reviewer.refusals import Conflict, Invalid
from reviewer.review.attachments import check_attachments
from reviewer.review.inputs import DecisionIn
from reviewer.review.models import Lane, Reason, Slot, Verdict
from reviewer.review.revisions.carrying import carry_forward, has_changed
from spans.freshness import Freshness


def check_verdict(given: DecisionIn, dossier: Dossier, entry: Entry, slot: Slot) -> None:
    if given.verdict == Verdict.ESCALATE and slot.lane == Lane.ESCALATED:
        raise Invalid("This claim is already with the leads. Skip it to leave it to another.")
    if dossier.answer.is_declined:
        given.check_for_decline()
    elif given.verdict == Verdict.REJECT:
        given.check_rejection_of(entry.claim.text)
    elif given.verdict == Verdict.ACCEPT and entry.violations and not given.citations:
        raise Invalid("This claim failed the gate. To accept it, attach evidence that supports it.")
    failed = {citation.violation for citation in entry.evidence}
    if given.verdict == Verdict.NOT_A_CLAIM and failed - {"", Violation.IMPRECISE_CITATION}:
        raise Invalid(
            "This cites evidence that failed the gate. Reject it, or attach better evidence."
        )


def new_evidence(
    reviewer: Person, given: DecisionIn, dossier: Dossier, entry: Entry
) -> list[Citation] | None:
    """Unsaved citations that take the place of those that were cited. None if those stand."""
    evidence: list[Citation] | None = None
    if given.citations:
        evidence = check_attachments(reviewer, dossier, entry.claim.id, given.citations)
        if given.reason == Reason.WRONG_CITATION and _places(evidence) == _places(entry.evidence):
            raise Invalid("That is the evidence that was cited. Choose what it should have been.")
    elif given.rests_on_what_was_shown:
        evidence = _as_it_stands(dossier, entry)
    if given.verdict == Verdict.ACCEPT and evidence == []:
        raise Invalid("The passage is no longer in force. To accept the claim, attach evidence.")
    return evidence


def _as_it_stands(dossier: Dossier, entry: Entry) -> list[Citation] | None:
    for citation in entry.evidence:
        was_outdated = str(citation.id) in dossier.answer.state.outdated
        if was_outdated and dossier.freshness(citation) == Freshness.CHECKING:
            raise Conflict(
                "The source has changed again, and is still being read. Skip it for now."
            )
    if entry.claim.standing.basis_id or has_changed(dossier, entry.evidence):
        return carry_forward(dossier, entry.evidence)
    return None


def _places(citations: list[Citation]) -> set[object]:
    return {citation.place for citation in citations}
