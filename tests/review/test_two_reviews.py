import pytest

from reviewer.answers.models import ClaimState
from reviewer.ledger.verification import verify
from reviewer.review.unreviewable import count_unreviewable
from tests import workspace
from tests.intake.corrections import issue, rejected_answer
from tests.workspace import expect


@pytest.fixture
def weighty(helpdesk):
    return helpdesk.submit(risk="high")["claims"][0]


def test_nobody_comes_to_hold_both_reviews(weighty, reviewer, teammate):
    teammate.lease(weighty)
    reviewer.lease(weighty)
    teammate.post(f"/claims/{weighty['id']}/skip")
    expect(201, reviewer.send_decision(expect(200, reviewer.post("/queue/next"))))
    assert expect(200, workspace.person("third", "reviewer").post("/queue/next"))


def test_a_claim_that_all_who_could_have_decided_is_counted_as_stuck(weighty, lead, reviewer):
    lead.decide(weighty)
    assert count_unreviewable() == 0
    reviewer.reject(weighty)
    assert count_unreviewable() == 1
    workspace.person("second lead", "lead")
    assert count_unreviewable() == 0


def test_both_rejections_become_cases(weighty, lead, reviewer, teammate):
    reviewer.reject(weighty, correction="One way.")
    assert lead.get("/cases/export").getvalue() == b""
    teammate.reject(weighty, "contradicted", "Another way.")
    assert len(lead.get("/cases/export").getvalue().splitlines()) == 2


def undo(member, decision):
    expect(201, member.post(f"/decisions/{decision['id']}/undo"))


def state_of(claim):
    return ClaimState.objects.get(claim=claim["id"]).state


def test_a_verdict_changed_once_both_are_in_goes_to_the_leads(weighty, lead, reviewer, teammate):
    undo(reviewer, reviewer.reject(weighty))  # Alone, so nothing could have been learned.
    reviewer.decide(weighty)
    undo(teammate, teammate.reject(weighty))
    teammate.decide(weighty)
    assert state_of(weighty) == "escalated"
    lead.decide(weighty)
    assert state_of(weighty) == "accepted"
    verify()


def test_the_same_verdict_given_again_needs_no_ruling(weighty, reviewer, teammate):
    reviewer.reject(weighty)
    undo(teammate, teammate.reject(weighty, correction="A slip of the fnger."))
    teammate.reject(weighty)
    assert state_of(weighty) == "rejected"


def test_nobody_reviews_a_high_risk_answer_that_they_issued(helpdesk, lead, reviewer, teammate):
    answer = rejected_answer(helpdesk, reviewer, teammate, risk="high")
    reworded = issue(reviewer, answer)["claims"][0]
    assert reviewer.post("/queue/next").status_code == 204
    assert "You issued" in expect(409, reviewer.post(f"/claims/{reworded['id']}/lease"))["detail"]
    teammate.decide(reworded)
    lead.decide(reworded)
    assert state_of(reworded) == "accepted"
    verify()
