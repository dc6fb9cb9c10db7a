"""An impact as the API gives it."""

from dataclasses import asdict
from datetime import datetime
from uuid import UUID

from pydantic import BaseModel

from reviewer.answers.status import State
from reviewer.review.revisions.impact import Impact
from reviewer.review.revisions.listing import ListedChange, ListedClaim, Listing
from reviewer.review.revisions.revision import Kind
from reviewer.review.revisions.touches import Sequel
from spans.freshness import Freshness
from spans.models import VersionStatus


class FiguresOut(BaseModel):
    claims: int
    fates: dict[Freshness, int]
    already_outdated: int
    approvals_undone: int
    answers: int
    answers_paused: int
    sequels: dict[Sequel, int]
    cases: int | None


class TouchOut(BaseModel):
    id: UUID
    answer_id: UUID
    text: str
    state: State
    fate: Freshness
    approval_undone: bool
    already_outdated: bool
    sequel: Sequel | None
    is_case: bool
    changes: list[int]


class RunOut(BaseModel):
    state: str
    text: str


class ChangeOut(BaseModel):
    number: int
    section: str
    page: int | None
    old: tuple[int, int]
    new: tuple[int, int]
    redline: list[list[RunOut]]
    is_cut: bool
    touches: int | None
    approvals_undone: int | None
    claims: list[TouchOut]


class ImpactOut(BaseModel):
    key: str
    of: Kind
    version: int
    status: VersionStatus
    old_version: int | None
    new_version: int | None
    takes_effect_at: datetime | None
    is_ahead: bool
    pages_without_text: list[int]
    change_count: int | None
    figures: FiguresOut | None
    changes: list[ChangeOut]
    claims: list[TouchOut]
    next_cursor: str | None


def impact_out(impact: Impact, listing: Listing) -> ImpactOut:
    revision, figures = impact.revision, impact.figures
    old, new = impact.sides or (None, None)
    return ImpactOut(
        key=revision.timeline.document.key,
        of=revision.kind,
        version=revision.version.number,
        status=revision.version.status,
        old_version=old.number if old else None,
        new_version=new.number if new else None,
        takes_effect_at=revision.at if revision.takes_effect else None,
        is_ahead=revision.is_ahead,
        pages_without_text=new.extraction.pages_without_text if new else [],
        change_count=len(impact.alignment.changes) if impact.sides else None,
        figures=FiguresOut(**asdict(figures), answers_paused=len(impact.paused))
        if figures
        else None,
        changes=[_change_out(each, with_counts=bool(figures)) for each in listing.changes],
        claims=list(map(_touch_out, listing.claims)),
        next_cursor=str(listing.next_cursor) if listing.next_cursor else None,
    )


def _change_out(listed: ListedChange, *, with_counts: bool) -> ChangeOut:
    redline = listed.redline
    return ChangeOut(
        number=listed.number,
        section=redline.section,
        page=redline.page,
        old=listed.change.old,
        new=listed.change.new,
        redline=[[RunOut(state=x.state, text=x.text) for x in own.runs] for own in redline.blocks],
        is_cut=redline.is_cut,
        touches=len(listed.touches) if with_counts else None,
        approvals_undone=listed.approvals if with_counts else None,
        claims=list(map(_touch_out, listed.listed)),
    )


def _touch_out(listed: ListedClaim) -> TouchOut:
    touch, claim, _ = listed
    return TouchOut(
        id=claim.id,
        answer_id=claim.answer_id,
        text=claim.text,
        state=State(claim.standing.state),
        fate=touch.effect.fate,
        approval_undone=touch.was_approved,
        already_outdated=touch.effect.was_outdated,
        sequel=touch.sequel,
        is_case=touch.is_case,
        changes=touch.change_numbers,
    )
