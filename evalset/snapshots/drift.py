"""What has become of a snapshot's cases since it was frozen."""

from dataclasses import dataclass

from evalset.cases import count_stale
from evalset.models import Amendment
from evalset.snapshots.models import Snapshot
from evalset.snapshots.reading import visible_frozen
from evalset.standing import standing_cases
from reviewer.accounts.actors import Actor
from reviewer.ledger.rows import plain_rows
from spans.among import among


@dataclass(frozen=True)
class Drift:
    retracted: int
    stale: int
    amended: int  # Confirmed or rewritten, so the snapshot has an earlier right answer or evidence.


def drift_of(actor: Actor, snapshot: Snapshot) -> Drift:
    frozen = [pk for (pk,) in plain_rows(visible_frozen(actor, snapshot), ["case_id"])]
    standing = standing_cases().filter(among("id", frozen))
    later = Amendment.objects.filter(at__gt=snapshot.at).values("decision")
    return Drift(
        retracted=len(frozen) - standing.count(),
        stale=count_stale(standing),
        amended=standing.filter(pk__in=later).count(),
    )
