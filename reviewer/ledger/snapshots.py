"""Settings may change, but only through an action: each change leaves a snapshot in the ledger."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from django.db.models import OuterRef, Subquery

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


def unrecorded_settings(model: type[HasSettings], rows: Iterable[HasSettings]) -> Iterator[str]:
    name = model.__name__
    # In the chain's order: ids follow the clocks of whichever machines wrote them.
    turn = Subquery(Event.objects.filter(subject=OuterRef("pk")).values("number")[:1])
    snapshots = Snapshot.objects.filter(model=name).order_by(turn)
    latest = dict(snapshots.values_list("row", "settings").iterator())
    for row in rows:
        if latest.pop(row.pk, None) != row.recorded_settings():
            yield f"{name} {row.pk} has settings that the ledger did not record."
    for pk in latest:
        yield f"{name} {pk} was deleted."
