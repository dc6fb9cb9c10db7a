from reviewer.answers.audit import ANSWER_SUBMITTED
from reviewer.ledger.registry import action
from reviewer.review.events import CLAIM_DECIDED

ANSWER_CORRECTED = action("answer.corrected", *ANSWER_SUBMITTED.covers)
# Its actor issued the corrected answer. Who decided is in the copy.
DECISION_CARRIED = action("decision.carried", *CLAIM_DECIDED.covers)
