"""Which decisions are cases now. Nothing is copied, so an undo retracts a case by itself."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from heapq import merge
from itertools import chain, islice
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from evalset.models import Deed, Mark
from reviewer.answers.models import Purge
from reviewer.answers.status import State
from reviewer.ledger.rows import plain_rows
from reviewer.review.models import Decision, Verdict
from spans.among import among

BATCH = 2000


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
    added = Mark.objects.filter(deed=Deed.ADDED).values("decision")
    return Decision.objects.standing().filter(pk__in=added, claim__standing__state__in=approved)


def is_left_out() -> Q:
    put_back = Mark.objects.filter(
        deed=Deed.PUT_BACK, decision=OuterRef("decision"), number__gt=OuterRef("number")
    )
    left_out = Mark.objects.filter(~Exists(put_back), deed=Deed.LEFT_OUT)
    return Q(pk__in=left_out.values("decision"))


def batches_of_ids(found: QuerySet[Decision]) -> Iterator[list[str]]:
    """Oldest first. Each of the two sorts has an index, which asking for both would not use."""
    rejected = _in_batches(found.filter(verdict=Verdict.REJECT), "id")
    added = (
        _column(found.filter(among("id", ids)).order_by("pk"), "id")
        for ids in _in_batches(Mark.objects.filter(deed=Deed.ADDED), "decision_id")
    )
    ids = merge(chain.from_iterable(rejected), chain.from_iterable(added))
    while batch := list(islice(ids, BATCH)):
        yield batch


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


def _in_batches(rows: QuerySet[Any], column: str) -> Iterator[list[str]]:
    rest = rows = rows.order_by(column)
    while ids := _column(rest[:BATCH], column):
        yield ids
        if len(ids) < BATCH:
            return
        rest = rows.filter(**{f"{column}__gt": ids[-1]})


def _column(rows: QuerySet[Any], column: str) -> list[str]:
    return [value for (value,) in plain_rows(rows, [column])]
