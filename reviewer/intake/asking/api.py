from uuid import UUID

from django.conf import settings
from django.urls import reverse
from ninja import Router, Status
from pydantic import BaseModel

from reviewer.accounts.actors import TokenRequest, as_assistant, as_person, askable_assistants
from reviewer.answers.outputs import AnswerOut, Presenter
from reviewer.intake.api import Blocked
from reviewer.intake.asking.actions import ask_as_assistant, ask_as_person
from reviewer.intake.asking.composing import QuestionIn
from reviewer.intake.asking.offers import access_offer
from reviewer.review.reading import Standing, readings_of
from reviewer.schemas import Input, Text

router = Router(tags=["Answers"])


class OwnQuestionIn(Input):
    question: Text


class AskableOut(BaseModel):
    id: int
    name: str


class AskablesOut(BaseModel):
    results: list[AskableOut]


class AskedOut(BaseModel):
    id: UUID
    standing: Standing
    url: str


class OfferedSpanOut(BaseModel):
    span: UUID
    start: int
    end: int
    text: str


class OfferedPassageOut(BaseModel):
    document: str
    version: int
    spans: list[OfferedSpanOut]


class OfferedOut(BaseModel):
    model: str
    prompt_version: str
    passages: list[OfferedPassageOut]


@router.post("/ask", response={201: AnswerOut})
def ask(request: TokenRequest, body: QuestionIn) -> Status[AnswerOut]:
    """An answer from the library, through the gate. If the model fails: 502, 503 or 504."""
    assistant = as_assistant(request.auth)
    dossier = ask_as_assistant(actor=assistant, given=body)
    answer = Presenter(assistant).answer(dossier)
    if dossier.answer.is_blocked:
        raise Blocked(answer)
    return Status(201, answer)


@router.get("/ask/assistants", response=AskablesOut)
def get_askable_assistants(request: TokenRequest) -> AskablesOut:
    """Those that you, a person, may ask."""
    assistants = askable_assistants(as_person(request.auth))
    return AskablesOut(results=[AskableOut(id=each.pk, name=each.name) for each in assistants])


@router.post("/ask/assistants/{int:assistant_id}", response={201: AskedOut})
def ask_for_yourself(
    request: TokenRequest, assistant_id: int, body: OwnQuestionIn
) -> Status[AskedOut]:
    """As on the Ask page. `GET /answers/{id}/reading` then gives what you may see of it."""
    person = as_person(request.auth)
    dossier = ask_as_person(actor=person, assistant_id=assistant_id, question=body.question)
    (reading,) = readings_of([dossier])
    url = settings.PUBLIC_URL + reverse("corrections:read", args=[dossier.answer.id])
    return Status(201, AskedOut(id=dossier.answer.id, standing=reading.standing, url=url))


@router.get("/answers/{uuid:answer_id}/offered", response=OfferedOut)
def get_offered(request: TokenRequest, answer_id: UUID) -> OfferedOut:
    """The passages that an answer made here was made from, of those that you may read."""
    answer, offered = access_offer(request.auth, answer_id)
    passages = [
        OfferedPassageOut(
            document=spans[0].version.document.key,
            version=spans[0].version.number,
            spans=[OfferedSpanOut(span=x.id, start=x.start, end=x.end, text=x.text) for x in spans],
        )
        for (spans,) in offered
    ]
    return OfferedOut(model=answer.model, prompt_version=answer.prompt_version, passages=passages)
