"""Adds to the router that reads answers, because all methods of an address must share one."""

from typing import Literal

from ninja import Status
from pydantic import BaseModel

from reviewer.accounts.actors import TokenRequest, as_assistant
from reviewer.answers.access import access_answer
from reviewer.answers.api import router
from reviewer.answers.outputs import AnswerOut, ClaimOut, Presenter
from reviewer.intake.drafts import draft_answers
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import Arrival, submit_answers
from reviewer.refusals import Conflict, Invalid
from reviewer.review.arrival import try_out


class Blocked(Invalid):
    def __init__(self, answer: AnswerOut) -> None:
        codes = {each.code.value for claim in answer.claims for each in claim.violations}
        super().__init__(f"The gate blocked this answer: {', '.join(sorted(codes))}.")
        self.members = {"answer": answer.model_dump()}


class CheckOut(BaseModel):
    """Whether the evidence supports the claim. No checker is installed, so none is claimed."""

    verdict: Literal["supported", "doubtful", "not_checked"] = "not_checked"
    support: float | None = None
    findings: list[dict[str, str]] = []


class CheckedClaimOut(ClaimOut):
    check: CheckOut = CheckOut()


class CheckedAnswerOut(AnswerOut):
    claims: list[CheckedClaimOut]  # type: ignore[assignment]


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
    """What the gate would say. Nothing is stored, so nothing in the reply has an id."""
    assistant = as_assistant(request.auth)
    (draft,) = draft_answers(assistant, [body])
    try_out(draft.dossier)
    answer = Presenter(assistant).answer(draft.dossier).model_dump()
    claims = [claim | {"id": None} for claim in answer["claims"]]
    return CheckedAnswerOut.model_validate(answer | {"id": None, "url": None, "claims": claims})
