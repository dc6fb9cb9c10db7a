from uuid import UUID

from ninja import Query, Router, Schema

from reviewer.accounts.actors import Permission, TokenRequest, require
from reviewer.review.revisions.impact import load_impact
from reviewer.review.revisions.listing import ImpactQuery, list_impact
from reviewer.review.revisions.outputs import ImpactOut, impact_out
from reviewer.review.revisions.retiring import RetireIn, retire_touched
from reviewer.review.revisions.revision import (
    Kind,
    Revision,
    access_revision,
    access_staged_revision,
)
from reviewer.schemas import refuse_unknown

router = Router(tags=["Library"])

_PAGING = ["from", "show", "change", "cursor"]


class RetiredOut(Schema):
    retired: int


@router.get("/documents/{path:key}/versions/{int:number}/impact", response=ImpactOut)
def get_impact(
    request: TokenRequest, key: str, number: int, wanted: Query[ImpactQuery]
) -> ImpactOut:
    """What a version changed, and the claims that each change touches.

    With `of`, the same for voiding it or for withdrawing its document, done or not.
    """
    refuse_unknown(request.GET, ["of", *_PAGING])
    return _out(request, access_revision(request.auth, key, number, wanted.of), wanted)


@router.get("/uploads/{uuid:file_id}/impact", response=ImpactOut)
def get_upload_impact(
    request: TokenRequest, file_id: UUID, wanted: Query[ImpactQuery]
) -> ImpactOut:
    """What a staged file would change, were it published as proposed."""
    refuse_unknown(request.GET, _PAGING)
    return _out(request, access_staged_revision(request.auth, file_id), wanted)


@router.post("/documents/{path:key}/versions/{int:number}/impact/retire", response=RetiredOut)
def retire_from_impact(
    request: TokenRequest, key: str, number: int, body: RetireIn, of: Kind = "version"
) -> RetiredOut:
    """Retire some of the answers that it touches, or all that it has paused. It is for good."""
    require(request.auth, Permission.RUN_QUEUE)
    refuse_unknown(request.GET, ["of"])
    revision = access_revision(request.auth, key, number, of)
    return RetiredOut(retired=retire_touched(actor=request.auth, revision=revision, given=body))


def _out(request: TokenRequest, revision: Revision, wanted: ImpactQuery) -> ImpactOut:
    impact = load_impact(request.auth, revision, wanted.old)
    return impact_out(impact, list_impact(request.auth, impact, wanted))
