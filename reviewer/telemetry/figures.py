"""A lead's figures. They cover only the answers that the lead's groups may see."""

from collections import Counter
from typing import Annotated

from django.db.models import Count, Q
from pydantic import BaseModel, Field

from reviewer.accounts.actors import Actor
from reviewer.accounts.models import Mode
from reviewer.answers.models import Citation, Claim, Violation
from reviewer.answers.scope import Scope, answers_for_results
from reviewer.answers.status import State
from reviewer.review.models import Decision, Verdict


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


def figures(actor: Actor, scope: Scope) -> Figures:
    answers = answers_for_results(actor, scope).filter(corrects=None)  # People wrote those.
    states: Counter[str] = Counter()
    by_kind: Counter[tuple[str, str]] = Counter()
    violations: Counter[str] = Counter()
    claims = (
        Claim.objects.filter(answer__in=answers)
        .exclude(number=Claim.DECLINE)
        .values_list("kind", "standing__state")
    )
    counted = claims.annotate(all=Count("pk"), uncited=Count("pk", filter=Q(is_uncited=True)))
    for kind, state, count, uncited in counted:
        states[state] += count
        by_kind[kind, state] = count
        violations[Violation.NO_SUPPORT.value] += uncited

    failed = Citation.objects.filter(answer__in=answers).exclude(violation="")
    violations.update(dict(failed.values_list("violation").annotate(Count("claim", distinct=True))))
    rejections = Decision.objects.settling().filter(
        verdict=Verdict.REJECT, answer__in=answers.filter(is_declined=False)
    )
    reasons = Counter(dict(rejections.values_list("reason").annotate(Count("pk"))))
    return Figures(
        **answers.aggregate(
            answers=Count("pk"),
            blocked=Count("pk", filter=Q(mode=Mode.ENFORCE, passed_gate=False)),
            declined=Count("pk", filter=Q(is_declined=True)),
            failed_gate=Count("pk", filter=Q(passed_gate=False)),
        ),
        claims=states.total(),
        accepted=states[State.ACCEPTED],
        rejected=states[State.REJECTED],
        not_a_claim=states[State.NOT_A_CLAIM],
        waiting=states[State.PENDING] + states[State.ESCALATED],
        stale=states[State.STALE],
        reasons=dict(reasons.most_common()),
        violations=dict((+violations).most_common()),
        kinds={
            kind: KindFigures(
                accepted=by_kind[kind, State.ACCEPTED], rejected=by_kind[kind, State.REJECTED]
            )
            for kind in sorted({kind for kind, _ in by_kind})
        },
    )
