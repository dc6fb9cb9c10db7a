from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from reviewer.answers.dossier import load_dossiers
from reviewer.answers.models import Answer, Audience, Citation, Claim
from reviewer.ledger.registry import Covers, action, state_check
from reviewer.review.models import Decision, Slot, Undo
from reviewer.review.outcome import outcome_of
from reviewer.review.state import decided_by, status_of

CLAIM_DECIDED = action("claim.decided", Covers(Decision), Covers(Citation, "decision_id"))
DECISION_UNDONE = action("decision.undone", Covers(Undo, "decision_id"))


@state_check
def state_follows_from_facts() -> Iterator[str]:
    for pk in Answer.objects.filter(state=None).values_list("pk", flat=True):
        yield f"The status of answer {pk} is missing."
    for pk in Claim.objects.filter(standing=None).values_list("pk", flat=True):
        yield f"The state of claim {pk} is missing."
    answers = Answer.objects.select_related("state__audience").order_by("pk").iterator()
    while batch := list(islice(answers, 200)):
        yield from _wrong_states(batch)


def _wrong_states(answers: list[Answer]) -> Iterator[str]:
    claims = Claim.objects.filter(answer__in=answers)
    standing, slots = defaultdict(list), defaultdict(list)
    for decision in Decision.objects.standing().filter(claim__in=claims).order_by("number"):
        standing[decision.claim_id].append(decision)
    queued = Slot.objects.filter(claim__in=claims)
    for claim_id, *slot in queued.values_list(
        "claim", "lane", "answer", "audience", "assistant", "kind", "decided_by"
    ):
        slots[claim_id].append(tuple(slot))

    for dossier in load_dossiers(answers):
        answer = dossier.answer
        for entry in dossier.entries:
            claim = entry.claim
            state, decision_id, owed = outcome_of(answer, entry, standing[claim.id])
            if (claim.standing.state, claim.standing.decision_id) != (state, decision_id):
                yield f"The state of claim {claim.id} does not follow from its decisions."
            place = (
                answer.id,
                answer.state.audience_id,
                answer.assistant_id,
                claim.kind,
                decided_by(standing[claim.id]),
            )
            if slots[claim.id] != [(lane, *place) for lane in owed]:
                yield f"The place of claim {claim.id} in the queue was altered."
        if answer.state.status != status_of(dossier):
            yield f"The status of answer {answer.id} does not follow from its claims."
        if answer.state.audience.key != Audience.key_for(dossier.readerships):
            yield f"The audience of answer {answer.id} was altered."
