"""Adds to the router that reads answers, because all methods of an address must share one."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from ninja import Body, Status
from pydantic import BaseModel, Field

from reviewer.accounts.actors import TokenRequest, as_assistant
from reviewer.accounts.models import Assistant
from reviewer.answers.access import visible_answers
from reviewer.answers.api import router
from reviewer.answers.dossier import load_dossiers
from reviewer.answers.outputs import AnswerOut, Presenter
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import WAS_PURGED, Arrival, submit_answers
from reviewer.intake.trial import CheckedAnswerOut, try_answer
from reviewer.intake.vendors.exchanges import VENDORS, read_exchange, vendor_named
from reviewer.refusals import Conflict, Invalid, Refusal
from reviewer.schemas import Input, parse

LARGEST_BATCH = 100

Outcome = Status[AnswerOut] | Refusal


class Blocked(Invalid):
    def __init__(self, answer: AnswerOut) -> None:
        found = [(n, x) for n, claim in enumerate(answer.claims, 1) for x in claim.violations]
        codes = ", ".join(sorted({each.code.value for _, each in found}))
        first = "".join(f" Claim {number}: {each.detail}" for number, each in found[:1])
        super().__init__(f"The gate blocked this answer: {codes}.{first}")
        self.members = {"answer": answer.model_dump()}


class BatchIn(Input):
    # Each is read by itself, so that a bad one costs no other.
    answers: Annotated[list[Any], Field(max_length=LARGEST_BATCH)]


class ResultOut(BaseModel):
    """What `POST /answers` would have replied."""

    status: int
    detail: str | None = None
    answer: AnswerOut | None = None


class BatchOut(BaseModel):
    results: list[ResultOut]


@router.post("/answers", response={200: AnswerOut, 201: AnswerOut})
def submit_answer(request: TokenRequest, body: AnswerIn) -> Status[AnswerOut]:
    """Send an answer through the gate. If it is blocked, the 422 problem holds it as `answer`."""
    return _submit_one(as_assistant(request.auth), body)


@router.post("/answers/import/{vendor}", response={200: AnswerOut, 201: AnswerOut})
def import_answer(
    request: TokenRequest, vendor: str, body: Body[dict[str, Any]]
) -> Status[AnswerOut]:
    """The same for a vendor's response: bare, or as `{response, request?, question?, …}`."""
    assistant = as_assistant(request.auth)
    if not (known := vendor_named(vendor)):
        raise Invalid(f"There is no such format. Choose one of {', '.join(VENDORS)}.")
    return _submit_one(assistant, read_exchange(known, body))


@router.post("/answers/batch", response=BatchOut)
def submit_batch(request: TokenRequest, body: BatchIn) -> BatchOut:
    """Send several answers. Each has a result, in the same order."""
    assistant, read = as_assistant(request.auth), list(map(_read, body.answers))
    outcomes = _submit(assistant, [each for each in read if isinstance(each, AnswerIn)])
    return BatchOut(
        results=[_result(next(outcomes) if isinstance(x, AnswerIn) else x) for x in read]
    )


@router.post("/answers/check", response=CheckedAnswerOut)
def check_answer(request: TokenRequest, body: AnswerIn) -> CheckedAnswerOut:
    """What the gate and the checker would say. Nothing is stored, so nothing has an id."""
    return try_answer(as_assistant(request.auth), body)


def _read(sent: object) -> AnswerIn | Invalid:
    try:
        return parse(AnswerIn, sent)
    except Invalid as cause:
        return cause


def _submit_one(assistant: Assistant, given: AnswerIn) -> Status[AnswerOut]:
    (outcome,) = _submit(assistant, [given])
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def _submit(assistant: Assistant, batch: Sequence[AnswerIn]) -> Iterator[Outcome]:
    receipts = submit_answers(actor=assistant, assistant=assistant, batch=batch)
    dossiers = [receipt.dossier for receipt in receipts if receipt.dossier]
    if repeats := [each.answer.id for each in receipts if each.arrival == Arrival.REPEAT]:
        dossiers += load_dossiers(list(visible_answers(assistant).filter(pk__in=repeats)))
    answers = {answer.id: answer for answer in Presenter(assistant).answers(dossiers)}
    for receipt in receipts:
        if receipt.answer.is_purged:
            yield Conflict(WAS_PURGED)
        elif receipt.arrival == Arrival.CONFLICT:
            yield Conflict("An answer with this external_id and other content was sent before.")
        elif receipt.answer.is_blocked:
            yield Blocked(answers[receipt.answer.id])
        else:
            yield Status(201 if receipt.arrival == Arrival.NEW else 200, answers[receipt.answer.id])


def _result(outcome: Outcome) -> ResultOut:
    if isinstance(outcome, Refusal):
        problem = {"status": outcome.status, "detail": str(outcome), **outcome.members}
        return ResultOut.model_validate(problem)
    return ResultOut(status=outcome.status_code, answer=outcome.value)
