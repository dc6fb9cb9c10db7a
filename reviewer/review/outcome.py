"""The one function from a claim's facts to its state and to the reviews that it is owed."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple
from uuid import UUID

from reviewer.accounts.models import Risk
from reviewer.answers.dossier import Entry, breaches
from reviewer.answers.models import Answer
from reviewer.answers.status import State
from reviewer.review.models import Decision, Lane, Verdict

_SETTLED: dict[str, State] = {
    Verdict.ACCEPT: State.ACCEPTED,
    Verdict.REJECT: State.REJECTED,
    Verdict.NOT_A_CLAIM: State.NOT_A_CLAIM,
}


class Outcome(NamedTuple):
    state: State
    decision_id: UUID | None = None
    owed: tuple[Lane, ...] = ()


_ESCALATED = Outcome(State.ESCALATED, owed=(Lane.ESCALATED,))


def outcome_of(answer: Answer, entry: Entry, standing: Sequence[Decision] = ()) -> Outcome:
    """`standing` is the claim's decisions that are not undone, oldest first."""
    if answer.is_blocked:
        return Outcome(State.BLOCKED)
    if answer.risk == Risk.LOW and not breaches(entry.cited):
        return Outcome(State.UNREVIEWED)
    if standing and standing[-1].verdict == Verdict.ESCALATE:
        return _ESCALATED

    votes = [decision for decision in standing if decision.verdict != Verdict.ESCALATE]
    needed = 2 if answer.risk == Risk.HIGH else 1
    if len(votes) < needed:
        return Outcome(State.PENDING, owed=(Lane.NEW,) * (needed - len(votes)))
    last = votes[-1]
    if last.lane == Lane.ESCALATED or len({_position(entry, vote) for vote in votes}) == 1:
        return Outcome(_SETTLED[last.verdict], last.id)
    return _ESCALATED


def _position(entry: Entry, vote: Decision) -> Hashable:
    """Two people who accept on different evidence have not checked the same thing."""
    attached = entry.attached_by(vote.id) if vote.verdict == Verdict.ACCEPT else []
    return vote.verdict, frozenset(citation.place for citation in attached)
