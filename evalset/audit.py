from django.db.models import Q

from evalset.models import Amendment, Deed, Mark
from evalset.runs import audit as run_events  # noqa: F401
from evalset.snapshots import audit as snapshot_events  # noqa: F401
from reviewer.answers.models import Citation
from reviewer.ledger.registry import Covers, action

CASE_AMENDED = action(
    "case.amended", Covers(Amendment), Covers(Citation, "decision_id", only=Q(replaces_id=None))
)
CASE_MARKED = {deed: action(f"case.{deed}", Covers(Mark, only=Q(deed=deed))) for deed in Deed}
