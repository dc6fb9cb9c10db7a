"""What the gate and the support checker would say of an answer, with nothing stored."""

import logging

from pydantic import BaseModel

from reviewer.accounts.models import Assistant
from reviewer.answers.checking import Checked, Supported, check_claims, configured_checker
from reviewer.answers.outputs import AnswerOut, ClaimOut, Presenter
from reviewer.intake.drafts import Draft, draft_answers
from reviewer.intake.inputs import AnswerIn
from reviewer.review.arrival import try_out
from reviewer.support.entailment import ModelUnavailable
from reviewer.support.result import Verdict

MOST_CHECKED = 100  # Claims. The sender waits, and a model takes a while over each.

logger = logging.getLogger(__name__)


class FindingOut(BaseModel):
    code: str
    detail: str
    quote: str | None
    claim_quote: str | None


class CheckOut(BaseModel):
    """Whether the evidence supports the claim. It says where to look, and approves nothing."""

    verdict: Verdict
    support: float | None
    findings: list[FindingOut]


class CheckedClaimOut(ClaimOut):
    check: CheckOut


class CheckedAnswerOut(AnswerOut):
    claims: list[CheckedClaimOut]  # type: ignore[assignment]


def try_answer(assistant: Assistant, given: AnswerIn) -> CheckedAnswerOut:
    (draft,) = draft_answers(assistant, [given])
    try_out(draft.dossier)
    answer, results = Presenter(assistant).answer(draft.dossier).model_dump(), iter(_checked(draft))
    claims = [
        claim | {"id": None, "check": _check_out(claim["text"], next(results, Checked()))}
        for claim in answer["claims"]
    ]
    return CheckedAnswerOut.model_validate(answer | {"id": None, "url": None, "claims": claims})


def _checked(draft: Draft) -> list[Checked]:
    try:
        checker = configured_checker()
    except ModelUnavailable as cause:
        logger.error("No claim was checked: %s", cause)
        return []
    question = draft.dossier.answer.question
    claims = [Supported(entry.claim.text, entry.cited, question) for entry in draft.dossier.claims]
    return check_claims(checker, claims[:MOST_CHECKED], {x.id: x.text for x in draft.sources})


def _check_out(claim: str, checked: Checked) -> CheckOut:
    findings = [
        FindingOut(
            code=each.code,
            detail=each.detail,
            quote=each.quote,
            claim_quote=claim[slice(*each.in_claim)] if each.in_claim else None,
        )
        for each in checked.pointers
    ]
    return CheckOut(verdict=checked.verdict, support=checked.support, findings=findings)
