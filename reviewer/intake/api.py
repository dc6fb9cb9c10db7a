"""Adds to the router that reads answers, because all methods of an address must share one."""

from ninja import Status

from reviewer.accounts.actors import TokenRequest, as_assistant
from reviewer.answers.access import access_answer
from reviewer.answers.api import router
from reviewer.answers.outputs import AnswerOut, Presenter
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import Arrival, submit_answers
from reviewer.intake.trial import CheckedAnswerOut, try_answer
from reviewer.refusals import Conflict, Invalid


class Blocked(Invalid):
    def __init__(self, answer: AnswerOut) -> None:
        codes = {each.code.value for claim in answer.claims for each in claim.violations}
        super().__init__(f"The gate blocked this answer: {', '.join(sorted(codes))}.")
        self.members = {"answer": answer.model_dump()}


@router.post("/answers", response={200: AnswerOut, 201: AnswerOut})
def submit_answer(request: TokenRequest, body: AnswerIn) -> Status[AnswerOut]:
    """Send an answer through the gate. If it is blocked, the 422 problem holds it as `answer`."""
    assistant = as_assistant(request.auth)
    (receipt,) = submit_answers(actor=assistant, assistant=assistant, batch=[body])
    if receipt.arrival == Arrival.CONFLICT:
        raise Conflict("An answer with this external_id and other content was sent before.")
    dossier = receipt.dossier or access_answer(assistant, receipt.answer.id)
    answer = Presenter(assistant).answer(dossier)
    if receipt.answer.is_blocked:
        raise Blocked(answer)
    return Status(201 if receipt.arrival == Arrival.NEW else 200, answer)


@router.post("/answers/check", response=CheckedAnswerOut)
def check_answer(request: TokenRequest, body: AnswerIn) -> CheckedAnswerOut:
    """What the gate and the checker would say. Nothing is stored, so nothing has an id."""
    return try_answer(as_assistant(request.auth), body)
