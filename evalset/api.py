from uuid import UUID

from ninja import Query, Router, Status
from pydantic import BaseModel

from evalset.amending import AmendmentIn, access_case, amend_case
from evalset.cases import Case, CaseFilter
from evalset.catalogue import browsing
from evalset.catalogue.finding import listings
from evalset.history import Step, history_of
from evalset.marking import ExclusionIn, TaggingIn, add_case, exclude_cases, tag_cases
from reviewer.accounts.actors import TokenRequest, as_person
from reviewer.schemas import Input, Name, refuse_unknown

router = Router(tags=["Results"])


class PageQuery(CaseFilter):
    cursor: Name | None = None


class ListQuery(PageQuery):
    grouped: bool = False


class PositiveIn(Input):
    claim: UUID


class ListOut(BaseModel):
    results: list[browsing.Listed]
    next_cursor: str | None


class CountsOut(BaseModel):
    cases: int
    positive: int
    left_out: int
    stale: int
    tags: dict[str, int]


class CaseOut(BaseModel):
    case: Case
    stale: bool
    left_out: bool
    seen: str
    history: list[Step]


class ChangedOut(BaseModel):
    changed: int


@router.get("/cases", response=ListOut)
def list_cases(request: TokenRequest, query: Query[ListQuery]) -> ListOut:
    """Newest first. With `grouped`, duplicates are one result, and `like` lists its cases."""
    refuse_unknown(request.GET, ListQuery.model_fields)
    paged = browsing.page_of_groups if query.grouped else browsing.page_of
    return ListOut(**paged(listings(request.auth, query), query.cursor)._asdict())


@router.post("/cases", response={200: CaseOut, 201: CaseOut})
def add_positive_case(request: TokenRequest, body: PositiveIn) -> Status[CaseOut]:
    """Add an accepted claim as a positive case. 200 if it is one already."""
    case_id, is_new = add_case(actor=as_person(request.auth), claim_id=body.claim)
    return Status(201 if is_new else 200, get_case(request, case_id))


@router.get("/cases/counts", response=CountsOut)
def count_cases(request: TokenRequest, wanted: Query[CaseFilter]) -> CountsOut:
    """How many cases match, and their tags."""
    refuse_unknown(request.GET, CaseFilter.model_fields)
    found = listings(request.auth, wanted)
    return CountsOut(**browsing.counts(found), tags=browsing.tags_on(found))


@router.get("/cases/stale", response=ListOut)
def get_stale_cases(request: TokenRequest, query: Query[PageQuery]) -> ListOut:
    """The oldest cases whose correct evidence has changed. Amending one takes it off the list."""
    refuse_unknown(request.GET, PageQuery.model_fields)
    stale = browsing.awaiting_confirmation(listings(request.auth, query))
    return ListOut(**browsing.page_of(stale, query.cursor, order="pk")._asdict())


@router.post("/cases/tags", response=ChangedOut)
def tag(request: TokenRequest, body: TaggingIn) -> ChangedOut:
    """Add tags to some cases, or remove them."""
    return ChangedOut(changed=tag_cases(actor=as_person(request.auth), given=body))


@router.post("/cases/exclusions", response=ChangedOut)
def exclude(request: TokenRequest, body: ExclusionIn) -> ChangedOut:
    """Leave some cases out of exports, or put them back."""
    return ChangedOut(changed=exclude_cases(actor=as_person(request.auth), given=body))


@router.get("/cases/{uuid:case_id}", response=CaseOut)
def get_case(request: TokenRequest, case_id: UUID) -> CaseOut:
    """One case, with its history and the `seen` that amending it needs."""
    found = access_case(as_person(request.auth), case_id)
    return CaseOut(
        case=found.case,
        stale=found.case.is_stale,
        left_out=found.left_out,
        seen=found.seen,
        history=history_of(found.case),
    )


@router.post("/cases/{uuid:case_id}/amendments", response={201: CaseOut})
def amend(request: TokenRequest, case_id: UUID, body: AmendmentIn) -> Status[CaseOut]:
    """Confirm or rewrite a case's right answer, on its evidence as it now stands or on other."""
    amend_case(actor=as_person(request.auth), case_id=case_id, given=body)
    return Status(201, get_case(request, case_id))
