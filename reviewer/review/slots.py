"""From the reviews that a claim is owed to its rows in the queue."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from reviewer.accounts.models import Risk
from reviewer.answers.models import Answer, Claim
from reviewer.answers.status import State
from reviewer.review.models import ON_REQUEST, Lane, Slot
from reviewer.review.outcome import Outcome
from spans import bulk
from spans.timeline import FOREVER

# All but the lease, which is not the state's to write.
COPIED = (
    "lane",
    "audience_id",
    "assistant_id",
    "kind",
    "decided_by",
    "assignee_id",
    "is_doubted",
    "turn",
)


def owed_slots(answer: Answer, claim: Claim, outcome: Outcome) -> Iterator[Slot]:
    state = answer.state
    decided_by = {str(decision.reviewer_id): str(decision.id) for decision in outcome.counted}
    if answer.issued_by_id and state.risk == Risk.HIGH:  # Its author is no independent reviewer.
        decided_by.setdefault(str(answer.issued_by_id), "")
    assignee = None if str(state.assignee_id) in decided_by else state.assignee_id
    for index, lane in enumerate(outcome.owed):
        yield Slot(
            claim_id=claim.id,
            lane=lane,
            answer_id=answer.id,
            audience_id=state.audience_id,
            assistant_id=answer.assistant_id,
            kind=claim.kind,
            decided_by=decided_by,
            is_doubted=claim.standing.is_doubted,
            assignee_id=assignee if index == 0 and lane != Lane.ESCALATED else None,
            # Behind all others, so that the search for the next claim never steps over them.
            turn=FOREVER + timedelta(1) if lane in ON_REQUEST else state.due_at or FOREVER,
        )


def with_chosen(answer: Answer, outcome: Outcome, slots: Sequence[Slot]) -> Outcome:
    """Nobody owes an unreviewed claim a review, but someone may have chosen to give one."""
    is_optional = outcome.state == State.UNREVIEWED and not outcome.owed and answer.state.is_in_use
    if is_optional and any(slot.lane == Lane.CHOSEN for slot in slots):
        return outcome._replace(owed=(Lane.CHOSEN,))
    return outcome


def copied(slot: Slot) -> list[object]:
    return [getattr(slot, column) for column in COPIED]


@dataclass
class SlotChanges:
    added: list[Slot] = field(default_factory=list)
    altered: list[Slot] = field(default_factory=list)
    dropped: list[int] = field(default_factory=list)

    def plan(self, present: Sequence[Slot], owed: Sequence[Slot]) -> None:
        """A slot that is kept keeps its lease, so its reviewer is not interrupted."""
        spare = list(present)
        for slot in owed:
            for_leads = slot.lane == Lane.ESCALATED
            kept = next((x for x in spare if (x.lane == Lane.ESCALATED) == for_leads), None)
            if kept is None:
                self.added.append(slot)
                continue
            spare.remove(kept)
            if copied(kept) != copied(slot):
                slot.pk = kept.pk
                self.altered.append(slot)
        self.dropped += [slot.pk for slot in spare]

    def save(self) -> None:
        bulk.delete(Slot, self.dropped)
        bulk.update(self.altered, COPIED)
        bulk.insert(self.added)
