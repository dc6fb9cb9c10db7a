from typing import Self
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from reviewer.accounts.actors import Actor, Permission, TokenRequest, managed_assistants, require
from reviewer.accounts.models import Assistant
from reviewer.answers.outputs import DeedOut
from reviewer.library.access import access_document
from reviewer.paging import paginate
from reviewer.refusals import NotFound
from reviewer.retention import answers, documents, holds, periods, records, requesters
from reviewer.retention.inputs import (
    ErasureIn,
    HoldIn,
    HoldQuery,
    PageQuery,
    PeriodIn,
    PeriodQuery,
    PurgeIn,
    ReasonIn,
)
from reviewer.retention.models import LegalHold
from reviewer.schemas import refuse_unknown

router = Router(tags=["Retention"])


class PeriodOut(BaseModel):
    assistant: str
    days: int | None


class PeriodsOut(BaseModel):
    results: list[PeriodOut]


class HoldOut(BaseModel):
    id: UUID
    answer: UUID | None
    assistant: str | None
    document: str | None
    placed: DeedOut
    lifted: DeedOut | None

    @classmethod
    def of(cls, hold: LegalHold) -> Self:
        return cls(
            id=hold.id,
            answer=hold.answer_id,
            assistant=hold.assistant.name if hold.assistant else None,
            document=hold.document.key if hold.document else None,
            placed=DeedOut.of(hold),
            lifted=DeedOut.of(hold.lifting) if hold.is_lifted else None,
        )


class HoldsOut(BaseModel):
    results: list[HoldOut]
    next_cursor: str | None


class PurgeOut(DeedOut):
    answer: UUID | None = None
    document: str | None = None


class PurgesOut(BaseModel):
    results: list[PurgeOut]
    next_cursor: str | None


class AnswersPurgedOut(BaseModel):
    answers: list[UUID] = Field(description="Without those that were purged before.")


@router.get("/retention/periods", response=PeriodsOut)
def get_periods(request: TokenRequest) -> PeriodsOut:
    refuse_unknown(request.GET, [])
    return PeriodsOut(results=list(map(_period, records.visible_periods(request.auth))))


@router.get("/retention/periods/{name}", response=periods.Forecast)
def get_forecast(request: TokenRequest, name: str, wanted: Query[PeriodQuery]) -> periods.Forecast:
    """What an assistant's period, or one of so many `days`, would purge today."""
    refuse_unknown(request.GET, PeriodQuery.model_fields)
    assistant = _assistant(request.auth, name)
    return periods.forecast(request.auth, assistant, wanted.days or assistant.retention_days)


@router.put("/retention/periods/{name}", response=PeriodOut)
def put_period(request: TokenRequest, name: str, body: PeriodIn) -> PeriodOut:
    """Without `confirm`, a first or shorter period gives 409, with its `forecast`."""
    assistant = _assistant(request.auth, name)
    return _period(periods.set_period(actor=request.auth, assistant=assistant, given=body))


@router.get("/retention/holds", response=HoldsOut)
def get_holds(request: TokenRequest, wanted: Query[HoldQuery]) -> HoldsOut:
    """Those that stand, or those that were `lifted`, newest first."""
    refuse_unknown(request.GET, HoldQuery.model_fields)
    found = holds.visible_holds(request.auth).filter(lifting__isnull=not wanted.lifted)
    page = paginate(found, wanted.cursor)
    return HoldsOut(results=list(map(HoldOut.of, page.rows)), next_cursor=page.next_cursor)


@router.post("/retention/holds", response={201: HoldOut})
def post_hold(request: TokenRequest, body: HoldIn) -> Status[HoldOut]:
    actor = request.auth
    require(actor, Permission.PURGE)
    target: holds.Target
    if body.answer is not None:
        target = holds.access_answer_row(actor, body.answer)
    elif body.assistant is not None:
        target = _assistant(actor, body.assistant)
    else:
        target = access_document(actor, body.document or "")
    return Status(201, HoldOut.of(holds.place_hold(actor=actor, target=target, reason=body.reason)))


@router.post("/retention/holds/{uuid:hold_id}/lift", response=HoldOut)
def post_lifting(request: TokenRequest, hold_id: UUID, body: ReasonIn) -> HoldOut:
    return HoldOut.of(holds.lift_hold(actor=request.auth, hold_id=hold_id, reason=body.reason))


@router.post("/answers/{uuid:answer_id}/purge", response=AnswersPurgedOut)
def post_answer_purge(request: TokenRequest, answer_id: UUID, body: PurgeIn) -> AnswersPurgedOut:
    """Removes the text of an answer and of its corrections, for good."""
    if body.dry_run:
        return AnswersPurgedOut(answers=answers.answers_to_purge(request.auth, answer_id))
    ids = answers.purge_answer(actor=request.auth, answer_id=answer_id, reason=body.reason)
    return AnswersPurgedOut(answers=ids)


@router.post("/retention/erasures", response=requesters.Tally)
def post_erasure(request: TokenRequest, body: ErasureIn) -> requesters.Tally:
    """Purges the answers whose `requester.id` this is, in any letter case, for good."""
    actor = request.auth
    if body.dry_run:
        return requesters.tally(actor, body.requester)
    return requesters.purge_requester(actor=actor, requester=body.requester, reason=body.reason)


@router.post("/documents/{path:key}/purge", response={200: documents.Reach, 202: documents.Reach})
def post_document_purge(request: TokenRequest, key: str, body: PurgeIn) -> Status[documents.Reach]:
    """Removes a withdrawn document's files and text, and the quotes of it, for good."""
    actor = request.auth
    require(actor, Permission.PURGE)
    document = access_document(actor, key)
    if body.dry_run:
        documents.require_purgeable(actor, document)
    else:
        documents.purge_document(actor=actor, key=key, reason=body.reason)
    return Status(200 if body.dry_run else 202, documents.reach_of(actor, document))


@router.get("/retention/purged-answers", response=PurgesOut)
def get_answer_purges(request: TokenRequest, wanted: Query[PageQuery]) -> PurgesOut:
    refuse_unknown(request.GET, PageQuery.model_fields)
    page = paginate(records.visible_purges(request.auth), wanted.cursor)
    results = [PurgeOut(**dict(DeedOut.of(x)), answer=x.answer_id) for x in page.rows]
    return PurgesOut(results=results, next_cursor=page.next_cursor)


@router.get("/retention/purged-documents", response=PurgesOut)
def get_document_purges(request: TokenRequest, wanted: Query[PageQuery]) -> PurgesOut:
    refuse_unknown(request.GET, PageQuery.model_fields)
    page = paginate(records.visible_document_purges(request.auth), wanted.cursor)
    results = [PurgeOut(**dict(DeedOut.of(x)), document=x.document.key) for x in page.rows]
    return PurgesOut(results=results, next_cursor=page.next_cursor)


def _assistant(actor: Actor, name: str) -> Assistant:
    if assistant := managed_assistants(actor).filter(name=name).first():
        return assistant
    raise NotFound("assistant")


def _period(assistant: Assistant) -> PeriodOut:
    return PeriodOut(assistant=assistant.name, days=assistant.retention_days)
