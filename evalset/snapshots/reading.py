"""Snapshots and their cases, as far as an actor's groups allow."""

from collections.abc import Iterator

from django.db.models import QuerySet
from pydantic import TypeAdapter

from evalset.cases import BATCH, Case
from evalset.snapshots.models import FrozenCase, Snapshot
from reviewer.accounts.actors import Actor
from reviewer.answers.scope import Scope, answers_for_results
from reviewer.refusals import NotFound

_CASE = TypeAdapter(Case)


def access_snapshot(actor: Actor, name: str) -> Snapshot:
    snapshot = Snapshot.objects.filter(name=name).first()
    if snapshot is None or not visible_frozen(actor, snapshot).exists():
        raise NotFound("snapshot")
    return snapshot


def visible_frozen(actor: Actor, snapshot: Snapshot) -> QuerySet[FrozenCase]:
    return snapshot.cases.filter(answer__in=answers_for_results(actor, Scope()))


def thaw(content: str) -> Case:
    return _CASE.validate_json(content)


def frozen_cases(actor: Actor, snapshot: Snapshot) -> Iterator[Case]:
    rows = rest = visible_frozen(actor, snapshot).order_by("case_id")
    while batch := list(rest.values_list("case_id", "content")[:BATCH]):
        yield from (thaw(content) for _, content in batch)
        rest = rows.filter(case_id__gt=batch[-1][0])
