from uuid import UUID

from django.http import HttpResponse
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from reviewer.accounts.actors import TokenRequest, as_person
from reviewer.refusals import NotFound
from reviewer.review.auditing import verifying
from reviewer.review.auditing.evidence import evidence_file
from reviewer.review.auditing.happenings import Happening
from reviewer.review.auditing.record import access_record
from reviewer.review.auditing.releasable import DayFilter, DayOut, releasable_on
from reviewer.review.auditing.search import EventFilter, EventsOut, search_ledger
from reviewer.review.auditing.stretches import Period
from reviewer.review.auditing.timeline import timeline_of
from reviewer.review.auditing.verifying import VerificationOut
from reviewer.schemas import Input, Name, refuse_unknown

router = Router(tags=["Audit"])


class TimelineOut(BaseModel):
    releasable: bool
    periods: list[Period]
    entries: list[Happening]
    is_complete: bool = Field(description="False while it hides verdicts that you may yet give.")


class VerificationIn(Input):
    earlier_head: Name | None = None


@router.get("/answers/{uuid:answer_id}/timeline", response=TimelineOut)
def get_timeline(request: TokenRequest, answer_id: UUID) -> TimelineOut:
    """All that happened to an answer, oldest first, and when it was releasable."""
    record = access_record(as_person(request.auth), answer_id)
    return TimelineOut(
        releasable=record.release.releasable,
        periods=record.periods,
        entries=timeline_of(record),
        is_complete=not record.hidden,
    )


@router.get("/answers/{uuid:answer_id}/evidence")
def get_evidence_file(request: TokenRequest, answer_id: UUID) -> HttpResponse:
    """The evidence file: one HTML page that stands alone."""
    return evidence_file(access_record(as_person(request.auth), answer_id))


@router.get("/releasable", response=DayOut)
def get_releasable(request: TokenRequest, wanted: Query[DayFilter]) -> DayOut:
    """The answers that were releasable at any time of a day, newest first."""
    refuse_unknown(request.GET, DayFilter.model_fields)
    return releasable_on(as_person(request.auth), wanted)


@router.get("/ledger", response=EventsOut)
def get_events(request: TokenRequest, wanted: Query[EventFilter]) -> EventsOut:
    """Events, newest first, and the head. A subject that you may not read is null."""
    refuse_unknown(request.GET, EventFilter.model_fields)
    return search_ledger(as_person(request.auth), wanted)


@router.post("/ledger/verifications", response={202: VerificationOut})
def post_verification(request: TokenRequest, body: VerificationIn) -> Status[VerificationOut]:
    """Starts checking the whole record. 409 while another check runs."""
    actor = as_person(request.auth)
    return Status(202, verifying.start_verification(actor=actor, earlier_head=body.earlier_head))


@router.get("/ledger/verifications/latest", response=VerificationOut)
def get_latest_verification(request: TokenRequest) -> VerificationOut:
    if run := verifying.latest_verification(as_person(request.auth)):
        return run
    raise NotFound("verification")


@router.get("/ledger/verifications/{int:verification_id}", response=VerificationOut)
def get_verification(request: TokenRequest, verification_id: int) -> VerificationOut:
    """A check's progress, or its result."""
    return verifying.access_verification(as_person(request.auth), verification_id)
