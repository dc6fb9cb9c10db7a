"""The plain counts of `GET /telemetry`: everything as it stands, whyever it was reviewed."""

from typing import Annotated

from pydantic import BaseModel, Field

from reviewer.accounts.models import Mode
from reviewer.answers.status import State
from reviewer.telemetry.counting import Lens, Tally
from reviewer.telemetry.models import Measure
from reviewer.telemetry.words import Gate, Reply


class KindFigures(BaseModel):
    accepted: int
    rejected: int


class Figures(BaseModel):
    answers: int
    blocked: int
    failed_gate: Annotated[int, Field(description="Blocked, or would have been if not observing.")]
    declined: int
    claims: int
    accepted: int
    rejected: int
    not_a_claim: int
    waiting: int
    stale: int
    reasons: dict[str, int]
    violations: Annotated[dict[str, int], Field(description="Claims with each, as they arrived.")]
    kinds: dict[str, KindFigures]


def figures(lens: Lens) -> Figures:
    answers = lens.tally(Measure.ANSWER, "kind", "label", "outcome")
    claims = lens.tally(Measure.CLAIM, "kind", "outcome", "reason")

    def now(state: State, **where: str) -> int:
        return claims.number(outcome=state, **where).count

    return Figures(
        answers=answers.number().count,
        blocked=answers.number(outcome=Gate.FAILED, kind=Mode.ENFORCE).count,
        declined=answers.number(label=Reply.DECLINED).count,
        failed_gate=answers.number(outcome=Gate.FAILED).count,
        claims=claims.number().count,
        accepted=now(State.ACCEPTED),
        rejected=now(State.REJECTED),
        not_a_claim=now(State.NOT_A_CLAIM),
        waiting=now(State.PENDING) + now(State.ESCALATED),
        stale=now(State.STALE),
        reasons=_counts(claims, "reason", outcome=State.REJECTED),
        violations=_counts(lens.tally(Measure.VIOLATION, "label"), "label"),
        kinds={
            kind: KindFigures(
                accepted=now(State.ACCEPTED, kind=kind), rejected=now(State.REJECTED, kind=kind)
            )
            for kind in sorted(claims.commonest("kind"))
        },
    )


def _counts(tally: Tally, column: str, **where: str) -> dict[str, int]:
    values = tally.commonest(column, **where)
    return {value: tally.number(**where, **{column: value}).count for value in values}
