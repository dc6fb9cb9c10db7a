from django.db.models import Q

from evalset.models import Amendment
from reviewer.answers.models import Citation
from reviewer.ledger.registry import Covers, action

CASE_AMENDED = action(
    "case.amended", Covers(Amendment), Covers(Citation, "decision_id", only=Q(replaces_id=None))
)
