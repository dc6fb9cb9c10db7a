from reviewer.ledger.models import Tombstone
from reviewer.ledger.registry import Covers, action

TEXT_PURGED = action("text.purged", Covers(Tombstone, "batch"))
