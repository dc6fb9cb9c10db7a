"""What has become of a snapshot's cases since it was frozen."""

from dataclasses import dataclass

from evalset.cases import CaseFilter, count_stale, rejections
from evalset.models import Amendment
from evalset.snapshots.models import Snapshot
from evalset.snapshots.reading import visible_frozen
from reviewer.accounts.actors import Actor


@dataclass(frozen=True)
class Drift:
    retracted: int
    stale: int
    amended: int  # Confirmed or rewritten, so the snapshot has an earlier right answer or evidence.


def drift_of(actor: Actor, snapshot: Snapshot) -> Drift:
    frozen = visible_frozen(actor, snapshot).values("case_id")
    standing = rejections(actor, CaseFilter()).filter(pk__in=frozen)
    later = Amendment.objects.filter(at__gt=snapshot.at).values("decision")
    return Drift(
        retracted=frozen.count() - standing.count(),
        stale=count_stale(standing),
        amended=standing.filter(pk__in=later).count(),
    )
