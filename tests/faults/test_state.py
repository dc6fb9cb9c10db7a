"""Random histories, checked after every step against a model written from the rules alone."""

from dataclasses import dataclass, field
from random import Random

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from reviewer.ledger.verification import verify
from tests import workspace
from tests.answers.helpers import exported, rolled_back, states, undo
from tests.workspace import RECEIPT_RULE, TRAVEL, claim, expect, quoting

SETTLED = {"accept": "accepted", "reject": "rejected", "not_a_claim": "not_a_claim"}
FIELDS = {"reject": {"reason": "other", "correction": "No."}, "escalate": {"note": "Unsure."}}
VERDICTS = ["accept"] * 4 + ["reject", "not_a_claim"]


@dataclass
class Claim:
    id: str
    reviews_needed: int
    votes: dict = field(default_factory=dict)  # By reviewer: the verdict and the decision.
    ruling: tuple = ()

    @property
    def state(self):
        verdicts = [verdict for verdict, _ in self.votes.values()]
        if self.ruling:
            return SETTLED[self.ruling[0]]
        if "escalate" in verdicts or len(set(verdicts)) > 1:
            return "escalated"
        return SETTLED[verdicts[0]] if len(verdicts) == self.reviews_needed else "pending"


@dataclass
class Answer:
    id: str
    risk: str
    cited_text: str
    claims: list

    @property
    def status(self):
        found = {each.state for each in self.claims}
        if "rejected" in found:
            return "rejected"
        if found & {"pending", "escalated"}:
            return "in_review"
        return "awaiting_signoff" if self.risk == "high" else "approved"


@dataclass
class History:
    random: Random
    sender: workspace.Sender
    reviewers: tuple
    lead: workspace.Member
    text: str = TRAVEL
    answers: list = field(default_factory=list)

    @property
    def claims(self):
        return [each for answer in self.answers for each in answer.claims]

    def submit(self):
        risk, count = self.random.choice(["standard", "high"]), self.random.randint(1, 2)
        sent = self.sender.submit(*[claim("Be quick.", quoting(RECEIPT_RULE))] * count, risk=risk)
        claims = [Claim(each["id"], 2 if risk == "high" else 1) for each in sent["claims"]]
        self.answers.append(Answer(sent["id"], risk, self.text, claims))

    def revise(self):
        self.text = TRAVEL.replace("$500", "$300") if self.text == TRAVEL else TRAVEL
        workspace.document("travel", self.text)

    def decide(self):
        chosen, member = self.random.choice(self.claims), self.random.choice(self.reviewers)
        # At high risk the model escalates by disagreement only.
        may_escalate = chosen.reviews_needed == 1 and chosen.state == "pending"
        verdict = self.random.choice(VERDICTS + ["escalate"] * may_escalate)
        if chosen.state == "escalated":
            chosen.ruling = self._send(self.lead, chosen, verdict)
        elif chosen.state == "pending" and member not in chosen.votes:
            chosen.votes[member] = self._send(member, chosen, verdict)
        else:
            expect(409, member.post(f"/claims/{chosen.id}/lease"))

    def undo(self):
        chosen, member = self.random.choice(self.claims), self.random.choice(self.reviewers)
        if chosen.ruling and member in chosen.votes:
            expect(409, undo(member, chosen.votes[member][1]))
        if chosen.ruling:
            expect(201, undo(self.lead, chosen.ruling[1]))
            chosen.ruling = ()
        elif member in chosen.votes:
            expect(201, undo(member, chosen.votes.pop(member)[1]))

    def _send(self, member, chosen, verdict):
        return verdict, member.decide({"id": chosen.id}, verdict, **FIELDS.get(verdict, {}))

    def check(self):
        found = expect(200, self.sender.get("/answers"))["results"]
        for actual, model in zip(reversed(found), self.answers, strict=True):
            assert states(actual) == [each.state for each in model.claims]
            assert actual["status"] == model.status
            is_fresh = model.cited_text == self.text
            assert actual["releasable"] == (model.status == "approved" and is_fresh)


@settings(max_examples=7, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True))
def test_state_follows_from_any_history(helpdesk, reviewer, teammate, lead, random):
    with rolled_back():
        history = History(random, helpdesk, (reviewer, teammate), lead)
        steps = [history.submit, history.revise, history.undo, history.decide]
        for step in [history.submit, *random.choices(steps, weights=[1, 1, 4, 8], k=20)]:
            step()
            history.check()
        rejected = sorted(each.id for each in history.claims if each.state == "rejected")
        assert sorted(case["claim_id"] for case in exported(lead)) == rejected
        verify()
