"""The ledger events that review writes."""

from django.db.models import Q

from reviewer.answers.models import Citation
from reviewer.ledger.registry import Covers, action
from reviewer.review.models import (
    Assessment,
    Assignment,
    Checkpoint,
    Decision,
    Retirement,
    RiskRaise,
    SignOff,
    Undo,
)

CLAIM_DECIDED = action(
    "claim.decided", Covers(Decision), Covers(Citation, "decision_id", only=Q(replaces_id=None))
)
DECISION_UNDONE = action("decision.undone", Covers(Undo, "decision_id"))
PASSAGE_MATCHED = action("passage.matched", Covers(Citation))
ANSWERS_RESTATED = action("answers.restated", Covers(Checkpoint, "batch"))
CLAIMS_CHECKED = action("claims.checked", Covers(Assessment, "batch"))
ANSWER_ASSIGNED = action("answer.assigned", Covers(Assignment))
ANSWER_RETIRED = action("answer.retired", Covers(Retirement, "answer_id"))
ANSWER_SIGNED = action("answer.signed", Covers(SignOff))
RISK_RAISED = action("risk.raised", Covers(RiskRaise))
