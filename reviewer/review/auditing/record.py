"""All that is on record about one answer, as far as a person may see it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import access_answer
from reviewer.answers.dossier import Dossier
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.models import Citation
from reviewer.answers.release import Release, release_of
from reviewer.review.auditing.passages import LaterMatch, later_matches
from reviewer.review.auditing.stretches import Period, joined, stretches_of
from reviewer.review.exhibits import Exhibit, label
from reviewer.review.history import visible_decisions
from reviewer.review.models import Checkpoint, Decision, SignOff


@dataclass
class Record:
    viewer: Person
    dossier: Dossier
    decisions: list[Decision]
    checkpoints: list[Checkpoint]

    @cached_property
    def release(self) -> Release:
        return release_of(self.dossier, Entitlements())

    @cached_property
    def hidden(self) -> set[UUID]:
        """The decisions whose verdicts the viewer may not know yet."""
        hidden = {decision.id for decision in self.decisions}
        for entry in self.dossier.entries:
            its_own = [each for each in self.decisions if each.claim_id == entry.claim.id]
            hidden -= {each.id for each in visible_decisions(self.viewer, entry, its_own)}
        return hidden

    def gives_away(self, moment: datetime) -> bool:
        """Whether the answer's status at that moment might tell a hidden verdict."""
        return any(x.decided_at <= moment for x in self.decisions if x.id in self.hidden)

    @cached_property
    def periods(self) -> list[Period]:
        stretches = stretches_of(self.dossier, self.checkpoints, self.release)
        return [each for each in joined(stretches) if not self.gives_away(each.since)]

    @cached_property
    def sign_offs(self) -> list[SignOff]:
        signed = SignOff.objects.filter(answer=self.dossier.answer).order_by("at")
        return [each for each in signed if not self.gives_away(each.at)]

    @cached_property
    def matches(self) -> dict[UUID, LaterMatch]:
        return later_matches(self.dossier.citations)

    def cited_at(self, citation: Citation) -> datetime:
        """From when the answer had this citation."""
        if match := self.matches.get(citation.id):
            return match.at
        attached = (x.decided_at for x in self.decisions if x.id == citation.decision_id)
        return next(attached, self.dossier.answer.received_at)

    @cached_property
    def exhibits(self) -> dict[str, Exhibit]:
        """By citation. Also those that a later match has replaced, since they were shown."""
        replaced, present = [x.as_sent for x in self.matches.values()], self.dossier.citations
        # Not what a hidden decision attached, nor what belongs to an evaluation case.
        attachers = {None, *(each.id for each in self.decisions)} - self.hidden
        citations = [c for c in (*replaced, *present) if c.decision_id in attachers]
        return {str(each.citation.id): each for each in label(self.dossier, citations)}

    @cached_property
    def shown(self) -> dict[str, Exhibit]:
        """A kept decision was shown the citations of an answer that this one corrects."""
        named = {
            x["citation"] for each in self.decisions if each.carried_from_id for x in each.shown
        }
        earlier = label(self.dossier, list(Citation.objects.filter(pk__in=named)))
        return {str(each.citation.id): each for each in earlier} | self.exhibits

    def claim_name(self, claim_id: UUID) -> str:
        number = self.dossier.entry(claim_id).claim.number
        return "the refusal to answer" if self.dossier.answer.is_declined else f"claim {number}"


def access_record(viewer: Person, answer_id: UUID) -> Record:
    require(viewer, Permission.AUDIT)
    # These first: the dossier then holds every citation that they name, whatever happens between.
    checkpoints = list(Checkpoint.objects.filter(answer=answer_id).order_by("number"))
    decided = Decision.objects.filter(answer=answer_id).select_related("reviewer", "undo__person")
    decisions = list(decided.order_by("number"))
    return Record(viewer, access_answer(viewer, answer_id), decisions, checkpoints)
