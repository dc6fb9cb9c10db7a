"""One page of an impact, for the page and the API alike. Only this loads any text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple, TypeVar
from uuid import UUID

from pydantic import Field

from reviewer.accounts.actors import Actor, Permission, as_person, may
from reviewer.answers.models import Claim
from reviewer.paging import PAGE_SIZE
from reviewer.refusals import NotFound
from reviewer.review.queue import decidable_by
from reviewer.review.revisions.cohorts import Touched, Touches
from reviewer.review.revisions.impact import Impact
from reviewer.review.revisions.revision import Kind
from reviewer.review.revisions.touches import Touch
from reviewer.schemas import Input, Offset
from spans.comparison import Change
from spans.redlines import ChangeRedline, of_changes
from spans.windows import LONGEST

CHANGES_A_PAGE, CLAIMS_A_CHANGE = 20, 3
LONGEST_ALONE = 50_000  # Characters of each side, for a change that has the page to itself.

Show = Literal["touching", "all", "claims"]
Row = TypeVar("Row")
_NONE = Touches()


class ImpactQuery(Input):
    of: Kind = "version"
    old: Offset | None = Field(None, alias="from")
    show: Show | None = None
    change: Offset | None = None  # Counted from 1. Lists all the claims of that one.
    cursor: Offset = 0


class ListedClaim(NamedTuple):
    touch: Touch
    claim: Claim
    is_open: bool  # To this person, for review.


@dataclass(frozen=True)
class ListedChange:
    redline: ChangeRedline
    change: Change
    touches: Touches
    listed: list[ListedClaim]

    @property
    def number(self) -> int:
        return self.redline.index + 1

    @property
    def cases(self) -> int:
        return self.touches.count(lambda touch: touch.is_case)

    @property
    def approvals(self) -> int:
        return self.touches.count(lambda touch: touch.was_approved)


@dataclass(frozen=True)
class Listing:
    show: Show | None  # None for one change alone.
    changes: list[ListedChange]
    claims: list[ListedClaim]
    next_cursor: int | None


def list_impact(actor: Actor, impact: Impact, wanted: ImpactQuery) -> Listing:
    everything, cursor = range(len(impact.alignment.changes)), wanted.cursor
    show: Show | None = wanted.show or _first_shown(impact)
    indices: Sequence[int] = []
    alone: list[Touched] = []
    if wanted.change is not None:
        if (at := wanted.change - 1) not in everything:
            raise NotFound("change")
        own = impact.by_change.get(at, _NONE) if impact.shows_claims else _NONE
        page, next_cursor = _page(own, cursor, PAGE_SIZE)
        show, indices, touches = None, [at], {at: page}
    elif show == "claims":
        own = impact.touched if impact.shows_claims else _NONE
        alone, next_cursor = _page(own, cursor, PAGE_SIZE)
        touches = {}
    else:
        chosen = everything if show == "all" else list(impact.by_change)
        indices, next_cursor = _page(chosen, cursor, CHANGES_A_PAGE)
        room = CLAIMS_A_CHANGE if impact.shows_claims else 0
        touches = {at: list(islice(impact.by_change.get(at, _NONE), room)) for at in indices}

    listed = _load_claims(actor, [*alone, *(x for own in touches.values() for x in own)])
    changes = [
        ListedChange(
            redline,
            impact.alignment.changes[redline.index],
            impact.by_change.get(redline.index, _NONE),
            [listed[touch] for touch in touches[redline.index]],
        )
        for redline in _redlines(impact, indices, LONGEST if show else LONGEST_ALONE)
    ]
    return Listing(show, changes, [listed[touch] for touch in alone], next_cursor)


def _first_shown(impact: Impact) -> Show:
    if impact.by_change:
        return "touching"
    return "claims" if impact.touched and impact.shows_claims else "all"


def _page(rows: Iterable[Row], start: int, size: int) -> tuple[list[Row], int | None]:
    found = list(islice(rows, start, start + size + 1))
    return found[:size], start + size if len(found) > size else None


def _redlines(impact: Impact, indices: Sequence[int], longest: int) -> list[ChangeRedline]:
    if not (impact.sides and indices):
        return []
    old, new = map(impact.revision.source, impact.sides)
    return of_changes(old, new, impact.alignment, indices, longest=longest)


def _load_claims(actor: Actor, touches: Sequence[Touched]) -> dict[Touched, ListedClaim]:
    ids = {(member, touch): UUID(member[1]) for member, touch in touches}
    claims = Claim.objects.select_related("standing", "answer__assistant").in_bulk(ids.values())
    open_ids: set[UUID] = set()
    if claims and may(actor, Permission.REVIEW):
        slots = decidable_by(as_person(actor)).filter(claim__in=claims)
        open_ids = set(slots.values_list("claim", flat=True))
    return {each: ListedClaim(each[1], claims[pk], pk in open_ids) for each, pk in ids.items()}
