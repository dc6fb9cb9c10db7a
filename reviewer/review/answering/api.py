"""There is no route for signing off: a token does not prove that a person is there."""

from datetime import datetime
from uuid import UUID

from ninja import Router
from pydantic import BaseModel

from reviewer.accounts.actors import TokenRequest, as_person
from reviewer.answers.access import access_answer
from reviewer.answers.dossier import Dossier
from reviewer.answers.outputs import AnswerOut, Presenter
from reviewer.review import risk
from reviewer.review.answering import assigning
from reviewer.review.answering.inputs import AssignmentIn, RetirementIn, RiskIn
from reviewer.review.answering.retiring import retire_answer
from reviewer.review.answering.trays import Tray, Trays
from reviewer.schemas import refuse_unknown

router = Router(tags=["Review"])


class AssignmentOut(BaseModel):
    assignee: str | None
    due_at: datetime | None


class ReturnedOut(BaseModel):
    returned: int


@router.get("/answers/{uuid:answer_id}/assignment", response=AssignmentOut)
def get_assignment(request: TokenRequest, answer_id: UUID) -> AssignmentOut:
    """Who is to review an answer, and by when."""
    refuse_unknown(request.GET, [])
    return _assignment_out(access_answer(as_person(request.auth), answer_id))


@router.post("/answers/{uuid:answer_id}/assignment", response=AssignmentOut)
def assign(request: TokenRequest, answer_id: UUID, body: AssignmentIn) -> AssignmentOut:
    """Give an answer to a reviewer, or set when it is due."""
    person = as_person(request.auth)
    return _assignment_out(assigning.assign(actor=person, answer_id=answer_id, given=body))


@router.get("/queue", response=dict[Tray, int])
def get_queue(request: TokenRequest) -> dict[Tray, int]:
    """How much is waiting for you in each part of the queue. Counting stops at 500."""
    refuse_unknown(request.GET, [])
    return Trays(as_person(request.auth)).sizes()


@router.post("/queue/return-stranded", response=ReturnedOut)
def return_stranded(request: TokenRequest) -> ReturnedOut:
    """Unassign the answers whose assignee can no longer review them."""
    return ReturnedOut(returned=assigning.return_stranded(actor=as_person(request.auth)))


@router.post("/answers/{uuid:answer_id}/risk", response=AnswerOut)
def raise_risk(request: TokenRequest, answer_id: UUID, body: RiskIn) -> AnswerOut:
    """Raise an answer's risk. It is held until it has had the review that the new level needs."""
    person = as_person(request.auth)
    dossier = risk.raise_risk(actor=person, answer_id=answer_id, risk=body.risk, reason=body.reason)
    return Presenter(person).answer(dossier)


@router.post("/answers/{uuid:answer_id}/retire", response=AnswerOut)
def retire(request: TokenRequest, answer_id: UUID, body: RetirementIn) -> AnswerOut:
    """Take an answer out of use, for good. Sending it again changes nothing."""
    person = as_person(request.auth)
    dossier = retire_answer(actor=person, answer_id=answer_id, reason=body.reason)
    return Presenter(person).answer(dossier)


def _assignment_out(dossier: Dossier) -> AssignmentOut:
    state = dossier.answer.state
    name = state.assignee.username if state.assignee else None
    return AssignmentOut(assignee=name, due_at=state.due_at)
