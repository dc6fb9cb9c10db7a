"""A sample of declined answers is reviewed, in a queue of its own."""

import pytest

from reviewer.ledger.verification import verify
from tests import workspace
from tests.answers.helpers import exported, offered, undo
from tests.workspace import FARE_RULE, expect, quoting

ANSWERABLE = {"reason": "answerable", "correction": "Not below $500."}


@pytest.fixture
def cautious(travel):
    return workspace.assistant("cautious", sample_percent=100)


@pytest.fixture
def declined(cautious):
    return expect(201, cautious.send(question="May economy flights be booked without approval?"))


def take(member):
    return expect(200, member.post("/queue/next?lane=declined"))


def test_one_that_is_not_drawn_is_not_queued(helpdesk, reviewer):
    expect(201, helpdesk.send())
    assert offered(reviewer, "?lane=declined") is None


def test_it_is_offered_only_on_request_beside_what_the_library_has(declined, reviewer):
    assert (declined["status"], declined["claims"]) == ("declined", [])
    assert offered(reviewer) is None
    assert "Check 1 declined answer" in reviewer.pages.get("/review/").text
    page = reviewer.pages.get("/review/?lane=declined").text
    assert "Rightly declined" in page
    assert FARE_RULE in page


def test_answerable_makes_a_case_and_never_a_release(cautious, declined, reviewer, lead):
    lease = take(reviewer)
    expect(422, reviewer.send_decision(lease, "reject", **ANSWERABLE))
    decision = expect(
        201, reviewer.send_decision(lease, "reject", citations=[quoting(FARE_RULE)], **ANSWERABLE)
    )
    (case,) = exported(lead)
    assert (case["reason"], case["evidence"][0]["quote"]) == ("answerable", FARE_RULE)
    figures = expect(200, lead.get("/telemetry"))
    assert (figures["declined"], figures["claims"], figures["rejected"]) == (1, 0, 0)

    expect(201, undo(reviewer, decision))
    expect(201, reviewer.send_decision(take(reviewer)))
    now = cautious.answer(declined)
    assert (now["status"], now["releasable"], exported(lead)) == ("declined", False, [])
    verify()


def test_a_claim_cannot_be_rejected_as_answerable(helpdesk, reviewer):
    lease = reviewer.lease(helpdesk.submit()["claims"][0])
    expect(422, reviewer.send_decision(lease, "reject", **ANSWERABLE))
