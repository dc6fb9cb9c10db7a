"""Giving an answer to one person, and saying when it is due."""

from datetime import datetime
from uuid import UUID

from django.db import transaction

from reviewer.accounts.actors import Permission, may, require
from reviewer.accounts.models import Person
from reviewer.accounts.people import find_person
from reviewer.answers.access import visible_answers
from reviewer.answers.dossier import Dossier
from reviewer.refusals import Conflict, Invalid
from reviewer.review.answering.inputs import AssignmentIn
from reviewer.review.answering.roster import Roster
from reviewer.review.dockets import in_batches, lock_answer, lock_answers
from reviewer.review.events import ANSWER_ASSIGNED
from reviewer.review.models import Assignment
from reviewer.review.state import derive, restate
from reviewer.review.unreviewable import stranded_slots


@transaction.atomic
def assign(*, actor: Person, answer_id: UUID, given: AssignmentIn) -> Dossier:
    require(actor, Permission.RUN_QUEUE)
    docket = lock_answer(actor, answer_id)
    dossier, state = docket.dossier, docket.dossier.answer.state
    derive(dossier, docket.history)  # Opening or closing would clear what is about to be set.
    if not state.is_open:
        raise Conflict("No claim of this answer is waiting for review, so it cannot be assigned.")
    assignee_id, due_at = state.assignee_id, state.due_at
    if "assignee" in given.model_fields_set:
        assignee_id = _reviewer(given.assignee, answer_id).pk if given.assignee else None
    if "due_at" in given.model_fields_set:
        due_at = given.due_at
    if (assignee_id, due_at) != (state.assignee_id, state.due_at):
        assignment = _assign(actor, dossier, assignee_id, due_at)
        restate(actor, docket, {ANSWER_ASSIGNED: {assignment.id: [assignment]}})
    return dossier


def return_stranded(*, actor: Person) -> int:
    """Frees the answers, of those the actor sees, whose assignee can no longer review them."""
    require(actor, Permission.RUN_QUEUE)
    stranded = stranded_slots(Roster()).values("answer")
    returned = 0
    for ids in in_batches(visible_answers(actor).filter(pk__in=stranded)):
        with transaction.atomic():
            docket = lock_answers(ids)
            # Asked again under the lock: another lead may have just given one to someone else.
            still = set(stranded.filter(answer__in=ids).values_list("answer", flat=True))
            cleared = [
                _assign(actor, dossier, None, dossier.answer.state.due_at)
                for dossier in docket.dossiers
                if dossier.answer.id in still
            ]
            restate(actor, docket, {ANSWER_ASSIGNED: {each.id: [each] for each in cleared}})
        returned += len(cleared)
    return returned


def _reviewer(name: str, answer_id: UUID) -> Person:
    person = find_person(name)
    if not (
        person
        and may(person, Permission.REVIEW)
        and visible_answers(person).filter(pk=answer_id).exists()
    ):
        raise Invalid(f"{name!r} is not an active reviewer who may see this answer.")
    return person


def _assign(
    actor: Person, dossier: Dossier, assignee_id: int | None, due_at: datetime | None
) -> Assignment:
    state = dossier.answer.state
    state.assignee_id, state.due_at = assignee_id, due_at
    return Assignment.objects.create(
        answer_id=dossier.answer.id,
        person=actor,
        at=dossier.as_of,
        assignee_id=assignee_id,
        due_at=due_at,
    )
