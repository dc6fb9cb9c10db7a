"""Settings may change, but only through an action: each change leaves a snapshot in the ledger."""

from collections.abc import Iterator
from datetime import datetime
from heapq import merge
from itertools import groupby, takewhile
from operator import itemgetter
from typing import Any, Protocol

from django.db.models import OuterRef, QuerySet, Subquery

from reviewer.ledger import chain
from reviewer.ledger.models import Event, Snapshot
from reviewer.ledger.registry import Covers, action

SETTINGS_CHANGED = action("settings.changed", Covers(Snapshot))


class HasSettings(Protocol):
    pk: Any

    def recorded_settings(self) -> dict[str, object]: ...


def record_settings(actor: chain.Named, row: HasSettings) -> None:
    snapshot = Snapshot.objects.create(
        model=type(row).__name__, row=row.pk, settings=row.recorded_settings()
    )
    chain.record(actor, SETTINGS_CHANGED, {snapshot.id: [snapshot]})


def last_set(row: HasSettings, setting: str) -> datetime | None:
    """When the setting took the value that it has now."""
    snapshots = Snapshot.objects.filter(model=type(row).__name__, row=row.pk)
    event = Event.objects.filter(subject=OuterRef("pk"))
    newest_first = snapshots.order_by(Subquery(event.values("number")[:1]).desc())
    history = newest_first.values_list(f"settings__{setting}", Subquery(event.values("at")[:1]))
    present = getattr(row, setting)
    return min((at for _, at in takewhile(lambda x: x[0] == present, history)), default=None)


def unrecorded_settings(model: type[HasSettings], rows: QuerySet[Any]) -> Iterator[str]:
    """Walks the rows and their snapshots side by side, so it holds neither."""
    name = model.__name__
    # In the chain's order: ids follow the clocks of whichever machines wrote them.
    turn = Subquery(Event.objects.filter(subject=OuterRef("pk")).values("number")[:1])
    snapshots = Snapshot.objects.filter(model=name).order_by("row", turn)
    recorded = (
        (pk, "recorded", x) for pk, x in snapshots.values_list("row", "settings").iterator()
    )
    present = ((x.pk, "present", x.recorded_settings()) for x in rows.order_by("pk").iterator(2000))
    for pk, found in groupby(merge(recorded, present, key=itemgetter(0)), key=itemgetter(0)):
        latest = {which: settings for _, which, settings in found}
        if "present" not in latest:
            yield f"{name} {pk} was deleted."
        elif latest["present"] != latest.get("recorded"):
            yield f"{name} {pk} has settings that the ledger did not record."
