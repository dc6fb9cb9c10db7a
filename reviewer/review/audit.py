"""Checking that the state of answers, claims and the queue follows from the facts."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import OuterRef, Subquery

from reviewer.accounts.models import Risk
from reviewer.accounts.risk_rules import rank
from reviewer.answers.dossier import Dossier, load_dossiers
from reviewer.answers.models import Answer, Audience, Claim
from reviewer.answers.status import answer_status
from reviewer.ledger.registry import state_check
from reviewer.review import events  # noqa: F401 - declares them.
from reviewer.review.dockets import Docket, in_batches, load_docket
from reviewer.review.models import Checkpoint, Retirement, RiskRaise, SignOff
from reviewer.review.outcome import outcomes_of
from reviewer.review.slots import copied, owed_slots, with_chosen
from reviewer.support.result import Verdict


@state_check
def state_follows_from_facts() -> Iterator[str]:
    for pk in Answer.objects.filter(state=None).values_list("pk", flat=True):
        yield f"The status of answer {pk} is missing."
    for pk in Claim.objects.filter(standing=None).values_list("pk", flat=True):
        yield f"The state of claim {pk} is missing."
    for ids in in_batches(Answer.objects.all()):
        answers = list(Answer.objects.filter(pk__in=ids).select_related("state__audience"))
        yield from _wrong_copies(answers, ids)
        yield from _wrong_doubts(ids)
        docket = load_docket(load_dossiers(answers))
        for dossier in docket.dossiers:
            yield from _wrong_outcomes(dossier, docket)


def _wrong_copies(answers: list[Answer], ids: list[UUID]) -> Iterator[str]:
    """An answer's state repeats some facts, so that no action has to look for them."""
    latest = Checkpoint.objects.filter(answer=OuterRef("answer")).order_by("-number")
    last_ones = Checkpoint.objects.filter(answer__in=ids, pk=Subquery(latest.values("pk")[:1]))
    checkpoints = {each.answer_id: each for each in last_ones}
    signed = dict(SignOff.objects.filter(answer__in=ids).values_list("pk", "decisions"))
    retired = set(Retirement.objects.filter(answer__in=ids).values_list("answer", flat=True))
    replaced = dict(Answer.objects.filter(corrects__in=ids).values_list("corrects", "pk"))
    raises = RiskRaise.objects.filter(answer__in=ids).values_list("answer", "risk")
    raised = dict(sorted(raises, key=lambda row: rank(row[1])))

    for answer in answers:
        last = checkpoints.get(answer.id) or Checkpoint(number=0, holds=[""], outdated={})
        facts = {
            "checkpoints": last.number,
            "is_released": not last.holds,
            "outdated": last.outdated,
            "sign_off_id": last.sign_off_id,
            "signed_decisions": last.sign_off_id and signed.get(last.sign_off_id),
            "is_retired": answer.id in retired,
            "replaced_by_id": replaced.get(answer.id),
            "risk": Risk(raised.get(answer.id, answer.risk)),
        }
        if any(getattr(answer.state, column) != value for column, value in facts.items()):
            yield f"The state of answer {answer.id} does not follow from its record."


def _wrong_doubts(ids: list[UUID]) -> Iterator[str]:
    claims = Claim.objects.filter(answer__in=ids).values_list("pk", flat=True)
    doubted = set(claims.filter(assessment__verdict=Verdict.DOUBTFUL))
    for pk in doubted.symmetric_difference(claims.filter(standing__is_doubted=True)):
        yield f"The state of claim {pk} does not follow from its check."


def _wrong_outcomes(dossier: Dossier, docket: Docket) -> Iterator[str]:
    answer, outcomes = dossier.answer, outcomes_of(dossier, docket.history)
    for entry, outcome in zip(dossier.entries, outcomes, strict=True):
        claim, standing, slots = entry.claim, entry.claim.standing, docket.slots[entry.claim.id]
        if (standing.state, standing.decision_id, standing.basis_id) != outcome.standing:
            yield f"The state of claim {claim.id} does not follow from its decisions."
        owed = owed_slots(answer, claim, with_chosen(answer, outcome, slots))
        if list(map(copied, slots)) != list(map(copied, owed)):
            yield f"The place of claim {claim.id} in the queue was altered."
    if answer.state.status != answer_status(answer, {outcome.state for outcome in outcomes}):
        yield f"The status of answer {answer.id} does not follow from its claims."
    if answer.state.audience.key != Audience.key_for(dossier.readerships):
        yield f"The audience of answer {answer.id} was altered."
