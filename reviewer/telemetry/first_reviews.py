"""Which decisions say something about an assistant, and may be shown."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from reviewer.accounts.models import Risk
from reviewer.answers.status import State
from reviewer.review.models import Lane, Verdict
from reviewer.telemetry.loading import AnswerRow, ClaimFacts, DecisionRow

_ROUTINE = (Lane.NEW, Lane.SAMPLE, Lane.DECLINED)


class FirstReview(NamedTuple):
    settled_by: DecisionRow | None = None
    votes: Sequence[DecisionRow] = ()  # Neither escalations nor rulings.
    blind_pair: Sequence[DecisionRow] = ()


def first_review(facts: ClaimFacts) -> FirstReview:
    """A later revision changes nothing here: it would thin out the accepts, and only those."""
    decisions = list(takewhile(_precedes_a_revision, facts.decisions))
    if not (decisions and _is_representative(facts.answer)):
        return FirstReview()
    votes = [x for x in decisions if x.lane in _ROUTINE and x.verdict != Verdict.ESCALATE]
    pair = votes[:2] if len(votes) > 1 and votes[:2] == decisions[:2] else []

    state, is_latest = facts.claim.state, len(decisions) == len(facts.decisions)
    if is_latest and state == State.ESCALATED:
        # A disagreement counts at once, or agreement would look better while the leads are behind.
        return FirstReview(None, pair, pair)
    is_open = is_latest and facts.claim.decision_id != decisions[-1].id
    if is_open or not _settle(facts.answer, decisions):
        return FirstReview()  # So a first vote shows nowhere until the second is in.
    return FirstReview(decisions[-1], votes, pair)


def _precedes_a_revision(decision: DecisionRow) -> bool:
    return decision.lane != Lane.CHANGED


def _is_representative(answer: AnswerRow) -> bool:
    """Whether it was due a review on arrival, whatever the gate, the checker or anyone thought."""
    if answer.corrects_id:
        return False
    return answer.is_sampled or answer.risk != Risk.LOW


def _settle(answer: AnswerRow, decisions: Sequence[DecisionRow]) -> bool:
    rulings = (at for at, each in enumerate(decisions) if each.lane == Lane.ESCALATED)
    verdicts = {each.verdict for each in decisions[max(rulings, default=0) :]}
    latest = {each.reviewer_id: each.verdict for each in decisions}
    voters = sum(verdict != Verdict.ESCALATE for verdict in latest.values())
    needed = 2 if answer.risk_now == Risk.HIGH and not answer.is_declined else 1
    return voters >= needed and len(verdicts) == 1 and Verdict.ESCALATE not in verdicts
