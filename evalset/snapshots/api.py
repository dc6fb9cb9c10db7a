from datetime import datetime
from uuid import UUID

from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from evalset.cases import CaseFilter
from evalset.snapshots.differences import Change, Diff, Difference, DiffQuery
from evalset.snapshots.drift import Drift, drift_of
from evalset.snapshots.freezing import freeze
from evalset.snapshots.models import Snapshot
from evalset.snapshots.reading import access_snapshot, extent_of, visible_snapshots
from reviewer.accounts.actors import Actor, TokenRequest
from reviewer.paging import paginate
from reviewer.schemas import Input, Name, refuse_unknown

router = Router(tags=["Results"])


class SnapshotIn(Input):
    name: Name
    filter: CaseFilter = CaseFilter()


class ListedSnapshot(BaseModel):
    name: str
    frozen_at: datetime
    frozen_by: str | None = Field(description="Null for the command line.")


class SnapshotsOut(BaseModel):
    results: list[ListedSnapshot]
    next_cursor: str | None


class SnapshotOut(ListedSnapshot):
    cases: int = Field(description="Those that you can read and export.")
    purged: int
    partial: bool = Field(description="Some are purged, or hidden from your groups.")
    hash: str | None = Field(description="The SHA-256 of its JSONL export. Null if partial.")
    since: Drift


class DiffOut(BaseModel):
    partial: bool = Field(description="Either has cases that are purged or hidden from you.")
    counts: dict[Change, int]
    results: list[Difference]
    next_cursor: UUID | None


@router.post("/snapshots", response={201: SnapshotOut})
def create_snapshot(request: TokenRequest, body: SnapshotIn) -> Status[SnapshotOut]:
    """Freeze the cases that an export with this filter would give you now."""
    snapshot = freeze(actor=request.auth, name=body.name, wanted=body.filter)
    return Status(201, _described(request.auth, snapshot))


@router.get("/snapshots", response=SnapshotsOut)
def list_snapshots(request: TokenRequest, cursor: str | None = None) -> SnapshotsOut:
    """Those with a case that your groups may read, newest first."""
    refuse_unknown(request.GET, ["cursor"])
    page = paginate(visible_snapshots(request.auth), cursor)
    return SnapshotsOut(results=[*map(_listed, page.rows)], next_cursor=page.next_cursor)


@router.get("/snapshots/{name}", response=SnapshotOut)
def get_snapshot(request: TokenRequest, name: Name) -> SnapshotOut:
    """Its hash, and what has become of its cases. `/cases/export?snapshot=` gives the cases."""
    refuse_unknown(request.GET, [])
    return _described(request.auth, access_snapshot(request.auth, name))


@router.get("/snapshots/{name}/diff", response=DiffOut)
def get_diff(request: TokenRequest, name: Name, query: Query[DiffQuery]) -> DiffOut:
    """The cases that were added, removed or changed between the snapshot `since` and this one."""
    refuse_unknown(request.GET, DiffQuery.model_fields)
    both = [access_snapshot(request.auth, each) for each in (query.since, name)]
    diff = Diff(request.auth, *both)
    results, cursor = diff.page(query)
    partial = not all(extent_of(request.auth, each).hash for each in both)
    return DiffOut(partial=partial, counts=diff.counts(), results=results, next_cursor=cursor)


def _listed(snapshot: Snapshot) -> ListedSnapshot:
    by = snapshot.person.username if snapshot.person else None
    return ListedSnapshot(name=snapshot.name, frozen_at=snapshot.at, frozen_by=by)


def _described(actor: Actor, snapshot: Snapshot) -> SnapshotOut:
    extent = extent_of(actor, snapshot)
    return SnapshotOut(
        **dict(_listed(snapshot)),
        cases=extent.cases,
        purged=extent.purged,
        partial=extent.hash is None,
        hash=extent.hash,
        since=drift_of(actor, snapshot),
    )
