from evalset.snapshots.models import FrozenCase, Snapshot
from reviewer.ledger.registry import Covers, action

SNAPSHOT_FROZEN = action("snapshot.frozen", Covers(Snapshot), Covers(FrozenCase, "snapshot_id"))
