from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.urls import reverse
from ninja import Router, Status
from pydantic import BaseModel

from reviewer.accounts.actors import TokenRequest, as_person
from reviewer.answers.access import access_to_read, own_answers
from reviewer.answers.outputs import AnswerOut, CitationOut, Presenter, SignOffOut
from reviewer.answers.status import State
from reviewer.intake.corrections.inputs import CorrectionIn
from reviewer.intake.corrections.issuing import issue_correction, require_correctable
from reviewer.intake.corrections.prefill import access_prefill
from reviewer.review.reading import Reading, Standing, readings_of
from reviewer.schemas import refuse_unknown

router = Router(tags=["Answers"])


class OfferOut(BaseModel):
    replaces: UUID
    state: State
    was: str
    text: str
    dropped: bool
    evidence: list[CitationOut]


class PrefillOut(BaseModel):
    claims: list[OfferOut]
    unknowns: list[str]


class ReadClaimOut(BaseModel):
    text: str
    source_changed: bool
    citations: list[CitationOut]


class ReadingOut(BaseModel):
    id: UUID
    question: str
    answered_at: datetime
    url: str
    standing: Standing
    releasable: bool
    replaced_by: UUID | None
    claims: list[ReadClaimOut]
    unknowns: list[str]
    suggestions: list[str]
    sign_off: SignOffOut | None


class ReadingsOut(BaseModel):
    results: list[ReadingOut]
    next_cursor: str | None


@router.get("/answers/{uuid:answer_id}/correction", response=PrefillOut)
def get_prefill(request: TokenRequest, answer_id: UUID) -> PrefillOut:
    """What the review of a rejected answer says that the corrected one should be."""
    refuse_unknown(request.GET, [])
    person = as_person(request.auth)
    prefill, presenter = access_prefill(person, answer_id), Presenter(person)
    require_correctable(prefill.dossier)
    claims = [
        OfferOut(
            replaces=claim_id,
            state=offer.outcome.state,
            was=offer.entry.claim.text,
            text=offer.text,
            dropped=offer.is_dropped,
            evidence=[presenter.citation(prefill.dossier, each) for each in offer.evidence],
        )
        for claim_id, offer in prefill.offers.items()
    ]
    return PrefillOut(claims=claims, unknowns=prefill.unknowns)


@router.post("/answers/{uuid:answer_id}/correction", response={200: AnswerOut, 201: AnswerOut})
def correct(request: TokenRequest, answer_id: UUID, body: CorrectionIn) -> Status[AnswerOut]:
    """Issue a corrected answer in the place of a rejected one. Sending it again is safe."""
    person = as_person(request.auth)
    issued = issue_correction(actor=person, answer_id=answer_id, given=body)
    return Status(200 if issued.is_repeat else 201, Presenter(person).answer(issued.dossier))


@router.get("/answers/mine", response=ReadingsOut)
def get_own_answers(request: TokenRequest, cursor: str | None = None) -> ReadingsOut:
    """The answers to your own questions, newest first."""
    refuse_unknown(request.GET, ["cursor"])
    person = as_person(request.auth)
    dossiers, next_cursor = own_answers(person, cursor)
    presenter = Presenter(person)
    results = [_reading_out(presenter, reading) for reading in readings_of(dossiers)]
    return ReadingsOut(results=results, next_cursor=next_cursor)


@router.get("/answers/{uuid:answer_id}/reading", response=ReadingOut)
def get_reading(request: TokenRequest, answer_id: UUID) -> ReadingOut:
    """An answer as the person who asked may see it."""
    refuse_unknown(request.GET, [])
    person = as_person(request.auth)
    (reading,) = readings_of([access_to_read(person, answer_id)])
    return _reading_out(Presenter(person), reading)


def _reading_out(presenter: Presenter, reading: Reading) -> ReadingOut:
    dossier, answer, signed = reading.dossier, reading.dossier.answer, reading.sign_off
    claims = [
        ReadClaimOut(
            text=entry.claim.text,
            source_changed=has_changed,
            citations=[_for_reader(presenter.citation(dossier, each)) for each in entry.evidence],
        )
        for entry, has_changed in reading.claims
    ]
    return ReadingOut(
        id=answer.id,
        question=answer.question,
        answered_at=answer.answered_at,
        url=settings.PUBLIC_URL + reverse("corrections:read", args=[answer.id]),
        standing=reading.standing,
        releasable=reading.standing.is_released,
        replaced_by=answer.state.replaced_by_id,
        claims=claims,
        unknowns=reading.unknowns,
        suggestions=reading.suggestions,
        sign_off=SignOffOut.model_validate(signed, from_attributes=True) if signed else None,
    )


def _for_reader(citation: CitationOut) -> CitationOut:
    """A passage from outside the library is for the reviewing group only."""
    return citation if citation.document else citation.model_copy(update={"quote": None})
