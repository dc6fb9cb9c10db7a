"""Snapshots and their cases, as far as an actor's groups allow now."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from pydantic import TypeAdapter

from evalset.cases import Case
from evalset.snapshots.models import FrozenCase, Snapshot
from reviewer.accounts.actors import Actor, Permission, require
from reviewer.answers.access import audiences_of
from reviewer.refusals import NotFound

BATCH = 1000
PURGED = Q(content="")

_CASE = TypeAdapter(Case)


@dataclass(frozen=True)
class Extent:
    """How much of a snapshot someone can read. It never tells how much is hidden from them."""

    cases: int
    purged: int
    has_hidden: bool
    hash: str | None  # Only while their export would have it.


def visible_snapshots(actor: Actor) -> QuerySet[Snapshot]:
    require(actor, Permission.SEE_RESULTS)
    return known_snapshots(actor).select_related("person")


def known_snapshots(actor: Actor) -> QuerySet[Snapshot]:
    """One is known by name to those in the audience of any of its cases, whatever their role."""
    return Snapshot.objects.filter(Exists(_in_audience(actor).filter(snapshot=OuterRef("pk"))))


def access_snapshot(actor: Actor, name: str) -> Snapshot:
    if snapshot := visible_snapshots(actor).filter(name=name).first():
        return snapshot
    raise NotFound("snapshot")


def visible_frozen(actor: Actor, snapshot: Snapshot) -> QuerySet[FrozenCase]:
    """Purged cases are left out, so each of these can be thawed."""
    require(actor, Permission.SEE_RESULTS)
    return _in_audience(actor).filter(~PURGED, snapshot=snapshot)


def extent_of(actor: Actor, snapshot: Snapshot) -> Extent:
    require(actor, Permission.SEE_RESULTS)
    rows = _in_audience(actor).filter(snapshot=snapshot)
    seen, purged = rows.aggregate(seen=Count("*"), purged=Count("pk", filter=PURGED)).values()
    is_whole = seen - purged == snapshot.size
    return Extent(seen - purged, purged, seen < snapshot.size, snapshot.hash if is_whole else None)


def thaw(content: str) -> Case:
    return _CASE.validate_json(content)


def frozen_cases(actor: Actor, snapshot: Snapshot) -> Iterator[Case]:
    return map(thaw, frozen_lines(actor, snapshot))


def frozen_lines(actor: Actor, snapshot: Snapshot) -> Iterator[str]:
    """A batch at a time, so memory stays flat and no cursor stays open."""
    rows = rest = visible_frozen(actor, snapshot).order_by("case_id")
    while batch := list(rest.values_list("case_id", "content")[:BATCH]):
        yield from (content for _, content in batch)
        rest = rows.filter(case_id__gt=batch[-1][0])


def _in_audience(actor: Actor) -> QuerySet[FrozenCase]:
    return FrozenCase.objects.filter(answer__state__audience__in=audiences_of(actor))
