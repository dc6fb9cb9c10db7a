"""Writing down what follows from the facts: states, statuses, the queue's slots, checkpoints."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from reviewer.accounts.actors import OPERATOR, Actor
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Answer, Derived
from reviewer.answers.status import answer_status
from reviewer.ledger import chain
from reviewer.review.checkpoints import save_checkpoints, take_checkpoints
from reviewer.review.dockets import Docket, in_batches, lock_answers
from reviewer.review.models import Decision, Slot
from reviewer.review.outcome import Outcome, is_open, outcomes_of
from reviewer.review.slots import SlotChanges, owed_slots, with_chosen
from spans import bulk


def restate(
    actor: Actor, docket: Docket, facts: chain.Facts | None = None, *, used: Slot | None = None
) -> None:
    """Ends every action on answers, and records the `facts` that the action wrote.

    The action may have changed an answer's `state` in memory. `used` is the slot that it spent.
    """
    slots = SlotChanges(dropped=[used.pk] if used else [])
    for dossier in docket.dossiers:
        answer, outcomes = dossier.answer, derive(dossier, docket.history)
        for entry, outcome in zip(dossier.entries, outcomes, strict=True):
            present = [slot for slot in docket.slots[entry.claim.id] if slot != used]
            owed = owed_slots(answer, entry.claim, with_chosen(answer, outcome, present))
            slots.plan(present, list(owed))
    checkpoints = take_checkpoints(docket.dossiers, facts or {})

    _save([dossier.answer.state for dossier in docket.dossiers])
    _save([e.claim.standing for dossier in docket.dossiers for e in dossier.entries])
    slots.save()
    chain.record_all(actor, {**(facts or {}), **save_checkpoints(checkpoints)})


def restate_all(answers: QuerySet[Answer] | set[UUID]) -> None:
    """For jobs, after something outside the answers has changed."""
    for ids in in_batches(answers):
        with transaction.atomic():
            restate(OPERATOR, lock_answers(ids))


def derive(dossier: Dossier, history: Mapping[UUID, Sequence[Decision]]) -> list[Outcome]:
    """Brings the state up to date in memory only, so that a dry run can show it too."""
    answer, state = dossier.answer, dossier.answer.state
    if not (state.is_retired or answer.is_blocked):
        state.outdated = _outdated(dossier)
    outcomes = outcomes_of(dossier, history)
    for entry, outcome in zip(dossier.entries, outcomes, strict=True):
        standing = entry.claim.standing
        standing.state, standing.decision_id, standing.basis_id = outcome.standing
    if state.sign_off_id and state.signed_decisions != counted_decisions(outcomes):
        state.sign_off_id = state.signed_decisions = None  # For good, whatever comes back.
    state.status = answer_status(answer, {outcome.state for outcome in outcomes})

    was_open = state.is_open
    state.is_open = is_open(outcomes)
    if state.is_open != was_open:
        hours = answer.assistant.review_hours if state.is_open else None
        state.due_at = dossier.as_of + timedelta(hours=hours) if hours else None
        state.assignee_id = None
    return outcomes


def counted_decisions(outcomes: Sequence[Outcome]) -> list[str]:
    """What a sign-off binds."""
    return sorted(str(decision.id) for outcome in outcomes for decision in outcome.counted)


def _outdated(dossier: Dossier) -> dict[str, str]:
    """While a citation is being checked, what was last known of it stands."""
    known, outdated = dossier.answer.state.outdated, {}
    for citation in (c for entry in dossier.entries for c in entry.citations if not c.violation):
        freshness, key = dossier.freshness(citation), str(citation.id)
        if freshness and freshness.is_outdated:
            outdated[key] = freshness.value
        elif freshness and not freshness.is_good and key in known:
            outdated[key] = known[key]
    return outdated


def _save(rows: Sequence[Derived]) -> None:
    changes = [(row, columns) for row in rows if row.saved and (columns := row.changed_columns)]
    bulk.update([row for row, _ in changes], {name for _, names in changes for name in names})
    bulk.insert(row for row in rows if not row.saved)
    for row in rows:
        row.mark_saved()
