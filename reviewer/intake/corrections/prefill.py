"""What the review of a rejected answer says that the corrected one should be."""

from dataclasses import dataclass
from uuid import UUID

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import access_answer
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.models import Citation
from reviewer.answers.status import State
from reviewer.review.dockets import Docket, load_docket
from reviewer.review.models import Decision
from reviewer.review.outcome import Outcome, outcomes_of
from reviewer.review.revisions.carrying import carry_forward


@dataclass(frozen=True)
class Offer:
    """What is offered in the place of one claim."""

    entry: Entry
    outcome: Outcome
    rejection: Decision | None
    evidence: list[Citation]  # Unsaved, and in the versions in force.

    @property
    def text(self) -> str:
        return (self.rejection and self.rejection.correction) or self.entry.claim.text

    @property
    def is_dropped(self) -> bool:
        return bool(self.rejection and self.rejection.unanswerable)


@dataclass(frozen=True)
class Prefill:
    dossier: Dossier
    offers: dict[UUID, Offer]  # By claim, in the answer's order.

    @property
    def unknowns(self) -> list[str]:
        dropped = (offer.entry.claim.text for offer in self.offers.values() if offer.is_dropped)
        added = [f"The sources do not say whether this is so: {text}" for text in dropped]
        return [*filter(str.strip, self.dossier.answer.unknowns), *added]


def access_prefill(person: Person, answer_id: UUID) -> Prefill:
    require(person, Permission.REVIEW)
    return prefill_of(load_docket([access_answer(person, answer_id)]))


def prefill_of(docket: Docket) -> Prefill:
    dossier, offers = docket.dossier, {}
    for entry, outcome in zip(dossier.entries, outcomes_of(dossier, docket.history), strict=True):
        rejection = outcome.settled_by if outcome.state == State.REJECTED else None
        evidence = evidence_of(entry, rejection) if rejection else entry.evidence
        offers[entry.claim.id] = Offer(entry, outcome, rejection, carry_forward(dossier, evidence))
    return Prefill(dossier, offers)


def evidence_of(entry: Entry, decision: Decision) -> list[Citation]:
    return entry.attached_by(decision.id if decision.replaces_evidence else None)
