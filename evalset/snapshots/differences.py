"""What one snapshot has that another has not, among the cases that an actor may read."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from heapq import merge
from itertools import islice
from operator import itemgetter
from typing import Any
from uuid import UUID

import orjson
from django.db.models import Exists, F, OuterRef, QuerySet, TextField, Value
from django.db.models.functions import Replace
from django.db.models.lookups import Exact

from evalset.cases import Case
from evalset.snapshots.models import FrozenCase, Snapshot
from evalset.snapshots.reading import PURGED, thaw, visible_frozen
from reviewer.accounts.actors import Actor
from reviewer.paging import PAGE_SIZE
from reviewer.schemas import Input, Name

# A revision that leaves a passage as it was does not change its case.
_AS_GOOD = ('"freshness":"unchanged"', '"freshness":"current"')


class Change(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"


class DiffQuery(Input):
    since: Name
    change: Change | None = None
    cursor: UUID | None = None


@dataclass(frozen=True)
class ChangedField:
    name: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Difference:
    change: Change
    case: Case  # As it last stood.
    fields: list[ChangedField]


class Diff:
    def __init__(self, actor: Actor, old: Snapshot, new: Snapshot) -> None:
        self.old, self.new = old, new
        in_old, in_new = _same_case_in(old), _same_case_in(new)
        altered = in_old.exclude(PURGED).exclude(content=OuterRef("content"))
        altered = altered.exclude(Exact(_gist(F("content")), _gist(OuterRef("content"))))
        self._rows = {
            Change.ADDED: visible_frozen(actor, new).filter(~Exists(in_old)),
            Change.REMOVED: visible_frozen(actor, old).filter(~Exists(in_new)),
            Change.CHANGED: visible_frozen(actor, new).filter(Exists(altered)),
        }

    def counts(self) -> dict[Change, int]:
        return {change: rows.count() for change, rows in self._rows.items()}

    def page(self, query: DiffQuery) -> tuple[list[Difference], UUID | None]:
        """With the cursor of the next."""
        found = list(islice(self.differences(query.change, query.cursor), PAGE_SIZE + 1))
        return found[:PAGE_SIZE], found[-2].case.id if len(found) > PAGE_SIZE else None

    def differences(
        self, only: Change | None = None, after: UUID | None = None
    ) -> Iterator[Difference]:
        """In the order of the cases' ids."""
        streams = [self._stream(change, after) for change in ([only] if only else Change)]
        return map(itemgetter(1), merge(*streams, key=itemgetter(0)))

    def _stream(self, change: Change, after: UUID | None) -> Iterator[tuple[UUID, Difference]]:
        rows = self._rows[change].order_by("case_id").values_list("case_id", "content")
        while batch := dict((rows.filter(case_id__gt=after) if after else rows)[: PAGE_SIZE + 1]):
            earlier = self.old.cases.filter(case_id__in=batch).values_list("case_id", "content")
            before = dict(earlier.exclude(PURGED)) if change == Change.CHANGED else {}
            for pk, content in batch.items():
                fields = _changed_fields(before[pk], content) if pk in before else []
                yield pk, Difference(change, thaw(content), fields)
            if len(batch) <= PAGE_SIZE:
                return
            after = max(batch)


def _gist(content: F) -> Replace:
    return Replace(content, *map(Value, _AS_GOOD), output_field=TextField())


def _same_case_in(snapshot: Snapshot) -> QuerySet[FrozenCase]:
    return snapshot.cases.filter(case_id=OuterRef("case_id"))


def _changed_fields(before: str, after: str) -> list[ChangedField]:
    old, new = orjson.loads(before), orjson.loads(after)
    was, now = (orjson.loads(each.replace(*_AS_GOOD)) for each in (before, after))
    names = (name for name in new | old if was.get(name) != now.get(name))
    return [ChangedField(name, old.get(name), new.get(name)) for name in names]
