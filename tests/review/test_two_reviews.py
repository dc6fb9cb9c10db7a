import pytest

from reviewer.review.unreviewable import count_unreviewable
from tests import workspace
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
