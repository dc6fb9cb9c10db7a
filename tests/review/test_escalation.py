import pytest

from tests.answers.helpers import exported, first, offered, refusal, states, undo
from tests.review.screen import open_claim
from tests.workspace import RECEIPT_RULE, expect, quoting


@pytest.fixture
def answer(helpdesk):
    return helpdesk.submit()


@pytest.fixture
def escalation(answer, reviewer):
    return reviewer.decide(first(answer), "escalate", note="Does this cover charters?")


@pytest.fixture
def disputed(helpdesk, reviewer, teammate):
    answer = helpdesk.submit(risk="high")
    reviewer.decide(first(answer))
    teammate.reject(first(answer))
    return answer


def test_an_escalated_claim_goes_only_to_leads_with_its_note(answer, escalation, teammate, lead):
    assert offered(teammate) is None
    assert refusal(409, teammate.post(f"/claims/{first(answer)['id']}/lease"))
    assert offered(lead, "?lane=new") is None
    assert offered(lead, "?lane=escalated") == first(answer)["id"]
    assert "Does this cover charters?" in open_claim(lead, first(answer)).html


def test_a_lead_settles_it(helpdesk, answer, escalation, lead):
    lease = lead.lease(first(answer))
    assert refusal(422, lead.send_decision(lease, "escalate", note="Nor do I know."))
    expect(201, lead.send_decision(lease))
    assert helpdesk.answer(answer)["releasable"]


def test_a_ruling_must_be_undone_before_the_escalation(
    helpdesk, answer, escalation, reviewer, lead
):
    ruling = lead.decide(first(answer))
    assert refusal(409, undo(reviewer, escalation))
    expect(201, undo(lead, ruling))
    assert states(helpdesk.answer(answer)) == ["escalated"]
    expect(201, undo(reviewer, escalation))
    assert states(helpdesk.answer(answer)) == ["pending"]


def test_withdrawing_an_escalation_ends_the_leads_lease(answer, escalation, reviewer, lead):
    lease = lead.lease(first(answer))
    expect(201, undo(reviewer, escalation))
    assert refusal(409, lead.send_decision(lease))


def test_disagreement_at_high_risk_escalates_and_is_no_case_yet(helpdesk, disputed, lead):
    assert states(helpdesk.answer(disputed)) == ["escalated"]
    assert exported(lead) == []


@pytest.mark.parametrize(("ruling", "cases"), [("accept", []), ("reject", ["The lead's words."])])
def test_the_leads_ruling_decides_whether_there_is_a_case(disputed, lead, ruling, cases):
    why = {"reason": "other", "correction": cases[0]} if cases else {}
    lead.decide(first(disputed), ruling, **why)
    assert [case["correction"] for case in exported(lead)] == cases


def test_escalating_does_not_show_a_lead_the_other_verdict(helpdesk, reviewer, lead):
    answer = helpdesk.submit(risk="high")
    reviewer.reject(answer["claims"][0], correction="Only for cheap fares.")
    lead.decide(answer["claims"][0], "escalate", note="Unsure.")
    page = lead.pages.get(answer["url"]).text
    assert "Unsure." in page
    assert "Only for cheap fares." not in page


def test_a_lead_does_not_rule_on_their_own_disagreement(helpdesk, reviewer, lead):
    waiting = first(helpdesk.submit(risk="high"))
    lead.decide(waiting)
    reviewer.reject(waiting)
    assert offered(lead) is None


def test_accepting_on_different_evidence_is_a_disagreement(helpdesk, reviewer, teammate):
    answer = helpdesk.submit(risk="high")
    reviewer.decide(first(answer))
    teammate.decide(first(answer), citations=[quoting(RECEIPT_RULE)])
    assert states(helpdesk.answer(answer)) == ["escalated"]


def test_at_high_risk_a_ruling_is_only_one_of_the_two_reviews(helpdesk, reviewer, teammate, lead):
    answer = helpdesk.submit(risk="high")
    reviewer.decide(first(answer), "escalate", note="Unsure.")
    lead.decide(first(answer))
    assert states(helpdesk.answer(answer)) == ["pending"]
    teammate.decide(first(answer))
    assert states(helpdesk.answer(answer)) == ["accepted"]
