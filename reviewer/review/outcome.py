"""The one function from an answer's facts to its claims' states and the reviews they are owed."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import NamedTuple
from uuid import UUID

from reviewer.accounts.models import Risk
from reviewer.answers.dossier import Dossier, Entry, breaches
from reviewer.answers.models import Answer, Citation
from reviewer.answers.status import State
from reviewer.review.models import ON_REQUEST, Decision, Lane, Verdict
from spans.quotes import fold

_SETTLED: dict[str, State] = {
    Verdict.ACCEPT: State.ACCEPTED,
    Verdict.REJECT: State.REJECTED,
    Verdict.NOT_A_CLAIM: State.NOT_A_CLAIM,
}
_APPROVALS = (Verdict.ACCEPT, Verdict.NOT_A_CLAIM)


class Outcome(NamedTuple):
    state: State
    counted: Sequence[Decision] = ()  # The decisions that bear on it.
    settled_by: Decision | None = None  # For a stale claim, the approval that has lapsed.
    basis: Decision | None = None  # The approval whose evidence it stands on.
    owed: tuple[Lane, ...] = ()

    @property
    def standing(self) -> tuple[str, UUID | None, UUID | None]:
        """The columns of its `ClaimState`."""
        basis_id = self.basis.id if self.basis and self.basis.replaces_evidence else None
        return self.state, self.settled_by.id if self.settled_by else None, basis_id


def outcomes_of(dossier: Dossier, history: Mapping[UUID, Sequence[Decision]]) -> list[Outcome]:
    """One for each entry. `history` has each claim's decisions, oldest first."""
    answer = dossier.answer
    outcomes = [_outcome(answer, e, history.get(e.claim.id, ())) for e in dossier.entries]
    if not answer.state.is_in_use:
        return [outcome._replace(owed=()) for outcome in outcomes]
    if any(map(_failed_first_review, outcomes)):  # So a revision has paused nothing.
        return [each._replace(owed=()) if each.state == State.STALE else each for each in outcomes]
    return outcomes


def is_open(outcomes: Sequence[Outcome]) -> bool:
    """Whether a review is owed that nobody has to ask for."""
    return any(lane not in ON_REQUEST for outcome in outcomes for lane in outcome.owed)


def _outcome(answer: Answer, entry: Entry, history: Sequence[Decision]) -> Outcome:
    if answer.is_blocked:
        return Outcome(State.BLOCKED)
    counted, lapsed = _split(answer, entry, history)
    basis = lapsed[-1] if lapsed else None
    needed = 2 if answer.state.risk == Risk.HIGH and not answer.is_declined else 1
    heard = [*counted, *_taken_back(answer, entry, history, counted)] if needed > 1 else counted
    if _needs_a_ruling(entry, _not_overruled(heard, history), on_one_evidence=needed > 1):
        return Outcome(State.ESCALATED, counted, basis=basis, owed=(Lane.ESCALATED,))

    votes = [decision for decision in counted if decision.verdict != Verdict.ESCALATE]
    if (missing := needed - len(votes)) > 0:
        if lapsed or _is_outdated(answer, entry.cited):
            had_settled = basis and (len(lapsed) >= needed or basis.lane == Lane.ESCALATED)
            settled_by = basis if had_settled else None
            return Outcome(State.STALE, counted, settled_by, basis, (Lane.CHANGED,) * missing)
        return _awaiting(answer, entry, missing)._replace(counted=counted)

    last = votes[-1]
    basis = last if last.verdict in _APPROVALS else basis
    return Outcome(_SETTLED[last.verdict], counted, last, basis)


def _awaiting(answer: Answer, entry: Entry, missing: int) -> Outcome:
    if answer.is_declined:
        return Outcome(State.PENDING, owed=(Lane.DECLINED,))
    if answer.state.risk != Risk.LOW or breaches(entry.cited):
        return Outcome(State.PENDING, owed=(Lane.NEW,) * missing)
    if answer.is_sampled:
        return Outcome(State.UNREVIEWED, owed=(Lane.SAMPLE,))
    return Outcome(State.UNREVIEWED, owed=(Lane.DOUBT,) if entry.claim.standing.is_doubted else ())


def _split(
    answer: Answer, entry: Entry, history: Sequence[Decision]
) -> tuple[list[Decision], list[Decision]]:
    """Each person's latest decision that still counts, and the approvals that have lapsed."""
    counted: list[Decision] = []
    lapsed: list[Decision] = []
    for decision in (each for each in history if not each.is_undone):
        if decision.verdict in _APPROVALS and _is_outdated(answer, _evidence(entry, decision)):
            lapsed.append(decision)
            if decision.lane == Lane.ESCALATED:  # What a ruling overruled stays overruled.
                counted = []
        else:
            counted = [*(x for x in counted if x.reviewer_id != decision.reviewer_id), decision]
    return counted, lapsed


def _taken_back(
    answer: Answer, entry: Entry, history: Sequence[Decision], counted: Sequence[Decision]
) -> list[Decision]:
    """Votes that were undone once another's was in, by people who have decided again since.

    They may have learned the other verdict by then, so a change of mind goes to the leads.
    """
    votes = [each for each in history if each.verdict != Verdict.ESCALATE]
    voters = {each.reviewer_id for each in counted}
    return [
        vote
        for vote in votes
        if vote.is_undone
        and vote.reviewer_id in voters
        and not _is_outdated(answer, _evidence(entry, vote))
        and any(
            other.reviewer_id != vote.reviewer_id and other.decided_at <= vote.undo.undone_at
            for other in votes
        )
    ]


def _evidence(entry: Entry, decision: Decision) -> list[Citation]:
    return entry.attached_by(decision.id) if decision.replaces_evidence else entry.cited


def _is_outdated(answer: Answer, citations: Sequence[Citation]) -> bool:
    outdated = answer.state.outdated
    return bool(outdated) and any(str(citation.id) in outdated for citation in citations)


def _not_overruled(counted: list[Decision], history: Sequence[Decision]) -> list[Decision]:
    rulings = (x.number for x in history if x.lane == Lane.ESCALATED and not x.is_undone)
    last_ruling = max(rulings, default=0)
    return [decision for decision in counted if decision.number >= last_ruling]


def _needs_a_ruling(entry: Entry, decisions: list[Decision], *, on_one_evidence: bool) -> bool:
    verdicts = {decision.verdict for decision in decisions}
    if Verdict.ESCALATE in verdicts or len(verdicts) > 1:
        return True
    if not (on_one_evidence and Verdict.ACCEPT in verdicts):
        return False
    # Two people who accept on different evidence have not checked the same thing.
    return any(
        not any(_is_same_passage(citation, each) for each in other)
        for one, other in permutations((_evidence(entry, vote) for vote in decisions), 2)
        for citation in one
    )


def _is_same_passage(one: Citation, other: Citation) -> bool:
    """An edit elsewhere in its document may come between two reviews."""
    if one.version_id == other.version_id:
        return one.place == other.place
    return one.document_id == other.document_id and fold(one.quote) == fold(other.quote)


def _failed_first_review(outcome: Outcome) -> bool:
    rejection = outcome.settled_by if outcome.state == State.REJECTED else None
    return rejection is not None and rejection.lane != Lane.CHANGED
