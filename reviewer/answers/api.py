from uuid import UUID

from ninja import Query, Router
from pydantic import BaseModel

from reviewer.accounts.actors import TokenRequest
from reviewer.answers.access import access_answer
from reviewer.answers.dossier import load_dossiers
from reviewer.answers.listing import AnswerFilter, list_answers
from reviewer.answers.outputs import AnswerOut, Presenter
from reviewer.schemas import refuse_unknown

router = Router(tags=["Answers"])


class AnswersOut(BaseModel):
    results: list[AnswerOut]
    next_cursor: str | None


@router.get("/answers", response=AnswersOut)
def get_answers(request: TokenRequest, wanted: Query[AnswerFilter]) -> AnswersOut:
    """Answers, newest first."""
    refuse_unknown(request.GET, AnswerFilter.model_fields)
    page = list_answers(request.auth, wanted)
    results = Presenter(request.auth).answers(load_dossiers(page.rows))
    return AnswersOut(results=results, next_cursor=page.next_cursor)


@router.get("/answers/{uuid:answer_id}", response=AnswerOut)
def get_answer(request: TokenRequest, answer_id: UUID) -> AnswerOut:
    """An answer, and whether it may be released now."""
    return Presenter(request.auth).answer(access_answer(request.auth, answer_id))
