"""Writing down what `outcome_of` says: states, statuses and the queue's slots."""

from collections.abc import Sequence

from reviewer.answers.audiences import freeze_readerships, needed_readerships
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.models import Answer, AnswerState, Audience, Claim, ClaimState
from reviewer.answers.status import Status, answer_status
from reviewer.review.models import Decision, Slot
from reviewer.review.outcome import outcome_of
from spans.models import Document


def status_of(dossier: Dossier) -> Status:
    return answer_status(dossier.answer.risk, {entry.state for entry in dossier.entries})


def set_first_state(dossier: Dossier) -> None:
    """In memory only, so that a dry run can show it too."""
    for entry in dossier.entries:
        entry.claim.standing = ClaimState(state=outcome_of(dossier.answer, entry).state)
    dossier.answer.state = AnswerState(status=status_of(dossier))


def open_reviews(dossiers: Sequence[Dossier]) -> None:
    """Saves the first state of new answers, and queues their claims."""
    freeze_readerships()
    # Read again, because the gate ran before the transaction.
    cited = Document.objects.filter(pk__in={pk for each in dossiers for pk in each.document_ids})
    readerships = dict(cited.values_list("pk", "readership"))
    needs = [
        needed_readerships(each.answer.reviewers_id, (readerships[pk] for pk in each.document_ids))
        for each in dossiers
    ]
    # In one order, so that two batches that create the same audiences queue, not deadlock.
    audiences = {each: Audience.objects.of(each) for each in sorted(set(needs), key=sorted)}
    for dossier, its_needs in zip(dossiers, needs, strict=True):
        dossier.answer.state.audience = audiences[its_needs]
    entries = [(dossier.answer, entry) for dossier in dossiers for entry in dossier.entries]
    AnswerState.objects.bulk_create(dossier.answer.state for dossier in dossiers)
    ClaimState.objects.bulk_create(entry.claim.standing for _, entry in entries)
    Slot.objects.bulk_create(
        _slot(answer, entry.claim, lane)
        for answer, entry in entries
        for lane in outcome_of(answer, entry).owed
    )


def restate(
    dossier: Dossier,
    entry: Entry,
    standing: Sequence[Decision],
    slots: Sequence[Slot],
    *,
    used: Slot | None = None,
) -> None:
    """After a decision or an undo. The caller holds the answer's lock, and its claim's slots'."""
    answer, outcome = dossier.answer, outcome_of(dossier.answer, entry, standing)
    entry.claim.standing.state = outcome.state
    entry.claim.standing.decision_id = outcome.decision_id
    entry.claim.standing.save()
    if (status := status_of(dossier)) != answer.state.status:
        answer.state.status = status
        answer.state.save(update_fields=["status"])

    owed: list[str] = list(outcome.owed)
    for slot in slots:
        if slot != used and slot.lane in owed:
            owed.remove(slot.lane)
            slot.decided_by = decided_by(standing)
            slot.save(update_fields=["decided_by"])
        else:
            slot.delete()
    Slot.objects.bulk_create(_slot(answer, entry.claim, lane, standing) for lane in owed)


def narrow_audience(dossier: Dossier) -> None:
    """After evidence is attached. The caller holds the answer's lock."""
    state = dossier.answer.state
    state.audience = Audience.objects.of(dossier.readerships)
    state.save(update_fields=["audience"])
    Slot.objects.filter(answer=dossier.answer).update(audience=state.audience)


def decided_by(standing: Sequence[Decision]) -> dict[str, str]:
    return {str(decision.reviewer_id): str(decision.id) for decision in standing}


def _slot(answer: Answer, claim: Claim, lane: str, standing: Sequence[Decision] = ()) -> Slot:
    return Slot(
        claim_id=claim.id,
        lane=lane,
        answer_id=answer.id,
        audience_id=answer.state.audience_id,
        assistant_id=answer.assistant_id,
        kind=claim.kind,
        decided_by=decided_by(standing),
    )
