from itertools import islice
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import BaseModel

from evalset.amending import AmendmentIn, access_case, amend_case
from evalset.cases import Case, CaseFilter, rejections, stale_cases
from reviewer.accounts.actors import TokenRequest, as_person
from reviewer.paging import PAGE_SIZE
from reviewer.schemas import refuse_unknown

router = Router(tags=["Results"])


class CasesOut(BaseModel):
    results: list[Case]


class CaseOut(BaseModel):
    case: Case
    stale: bool
    seen: str


@router.get("/cases/stale", response=CasesOut)
def get_stale_cases(request: TokenRequest, wanted: Query[CaseFilter]) -> CasesOut:
    """The oldest cases whose correct evidence has changed. Amending one takes it off the list."""
    refuse_unknown(request.GET, CaseFilter.model_fields)
    return CasesOut(results=list(islice(stale_cases(rejections(request.auth, wanted)), PAGE_SIZE)))


@router.get("/cases/{uuid:case_id}", response=CaseOut)
def get_case(request: TokenRequest, case_id: UUID) -> CaseOut:
    """One case, with the `seen` that amending it needs."""
    found = access_case(as_person(request.auth), case_id)
    return CaseOut(case=found.case, stale=found.case.is_stale, seen=found.seen)


@router.post("/cases/{uuid:case_id}/amendments", response={201: CaseOut})
def amend(request: TokenRequest, case_id: UUID, body: AmendmentIn) -> Status[CaseOut]:
    """Confirm or rewrite a case's right answer, on its evidence as that now stands."""
    amend_case(actor=as_person(request.auth), case_id=case_id, given=body)
    return Status(201, get_case(request, case_id))
