from random import Random

import pytest

from reviewer.ledger.verification import verify
from reviewer.review.models import Decision
from tests import workspace
from tests.intake.corrections import issue, receipts, states
from tests.workspace import claim, expect, quoting

VOTES = [
    {"verdict": "accept"},
    {"verdict": "accept", "citations": [quoting("A photograph is enough.")]},
    {"verdict": "not_a_claim"},
    {"verdict": "escalate", "note": "Unsure."},
    {"verdict": "reject", "reason": "other", "correction": "Within 30 days."},
]
APPROVALS = VOTES[:3]


@pytest.mark.parametrize("seed", range(12))
def test_a_kept_claim_follows_its_original_through_every_undo(helpdesk, lead, seed):
    random, risk = Random(seed), "high" if seed % 3 else "standard"
    voters = [workspace.person(name, "reviewer") for name in "ab"][: 1 + (risk == "high")]
    answer = helpdesk.submit(claim(), receipts(), risk=risk)
    rejected, kept = answer["claims"]

    def state(of):
        return states(helpdesk.answer(of))[1]

    for voter in voters:
        voter.reject(rejected)
        if state(answer) == "pending":
            voter.decide(kept, **random.choice(VOTES if voter is voters[0] else APPROVALS))
    if state(answer) == "rejected":
        expect(201, lead.post(f"/decisions/{Decision.objects.get(claim=kept['id']).id}/undo"))
    while state(answer) in ("pending", "escalated"):
        another = workspace.person(f"lead {Decision.objects.count()}", "lead")
        another.decide(kept, **random.choice(APPROVALS))

    corrected = issue(lead, answer)
    assert state(corrected) == state(answer) != "pending"
    for copy in Decision.objects.filter(answer=corrected["id"]).order_by("-number"):
        for decision_id in (copy.id, copy.carried_from_id):
            expect(201, lead.post(f"/decisions/{decision_id}/undo"))
        assert state(corrected) == state(answer)
    assert state(corrected) == "pending"
    verify()
