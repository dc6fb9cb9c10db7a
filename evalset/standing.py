"""Which decisions are cases now. Nothing is copied, so an undo retracts a case by itself."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from heapq import merge
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from evalset.among import among
from evalset.models import Deed, Mark
from reviewer.answers.models import Purge
from reviewer.answers.status import State
from reviewer.ledger.rows import plain_rows
from reviewer.review.models import Decision, Verdict


@dataclass
class Marked:
    """What a case's marks add up to."""

    count: int = 0
    tags: set[str] = field(default_factory=set)
    left_out: bool = False
    added_at: datetime | None = None


def standing_cases() -> QuerySet[Decision]:
    is_purged = Exists(Purge.objects.filter(answer=OuterRef("answer")))
    return (Decision.objects.rejections() | positives()).filter(~is_purged)


def positives() -> QuerySet[Decision]:
    """A revision leaves one standing, but stale, unless its claim is then found to be wrong."""
    approved = (State.ACCEPTED, State.STALE)
    return Decision.objects.standing().filter(_was_added(), claim__standing__state__in=approved)


def is_left_out() -> Q:
    put_back = Mark.objects.filter(
        deed=Deed.PUT_BACK, decision=OuterRef("decision"), number__gt=OuterRef("number")
    )
    left_out = Mark.objects.filter(~Exists(put_back), deed=Deed.LEFT_OUT)
    return Q(pk__in=left_out.values("decision"))


def ids_of(found: QuerySet[Decision], batch: int) -> Iterator[str]:
    """Oldest first. Each of the two sorts has an index, which asking for both would not use."""
    sorts = (found.filter(verdict=Verdict.REJECT), found.filter(_was_added()))
    return merge(*(_in_order(each, batch) for each in sorts))


def load_marks(ids: Iterable[UUID | str]) -> defaultdict[str, Marked]:
    marks = Mark.objects.filter(among("decision", ids)).order_by("number")
    found: defaultdict[str, Marked] = defaultdict(Marked)
    for case_id, deed, tag, at in plain_rows(marks, ["decision_id", "deed", "tag", "at"]):
        marked = found[case_id]
        marked.count += 1
        if deed == Deed.ADDED:
            marked.added_at = at
        elif deed == Deed.TAGGED:
            marked.tags.add(tag)
        elif deed == Deed.UNTAGGED:
            marked.tags.discard(tag)
        else:
            marked.left_out = deed == Deed.LEFT_OUT
    return found


def _was_added() -> Q:
    return Q(pk__in=Mark.objects.filter(deed=Deed.ADDED).values("decision"))


def _in_order(found: QuerySet[Decision], batch: int) -> Iterator[str]:
    rest = found = found.order_by("pk")
    while ids := [pk for (pk,) in plain_rows(rest[:batch], ["id"])]:
        yield from ids
        if len(ids) < batch:
            return
        rest = found.filter(pk__gt=ids[-1])
