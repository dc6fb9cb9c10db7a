import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.jobs import outbox
from tests import workspace
from tests.answers.helpers import (
    BONUS_RULE,
    FAQ,
    REVISED,
    bonus_claim,
    citation_of,
    first,
    in_days,
    later,
    offered,
    restricted_pay,
    undo,
)
from tests.workspace import RECEIPT_RULE, TRAVEL, claim, expect, quoting, uncited


@pytest.fixture
def approved(helpdesk, reviewer):
    answer = helpdesk.submit()
    reviewer.decide(first(answer))
    assert helpdesk.answer(answer)["releasable"]
    return answer


def is_held(answer):
    return answer["releasable"] is False and answer["released_text"] is None


def test_accepting_every_claim_releases_the_text(helpdesk, reviewer):
    answer = helpdesk.submit(claim("Cheap flights are fine."), claim("Dear ones are not."))
    assert is_held(answer)
    for each in answer["claims"]:
        reviewer.decide(each)
    now = helpdesk.answer(answer)
    assert (now["status"], now["releasable"]) == ("approved", True)
    assert now["released_text"] == "Cheap flights are fine. Dear ones are not."


def test_a_rejection_outranks_claims_still_waiting(helpdesk, reviewer):
    answer = helpdesk.submit(claim(), claim(), claim())
    reviewer.decide(answer["claims"][0])
    reviewer.reject(answer["claims"][1])
    assert helpdesk.answer(answer)["status"] == "rejected"
    reviewer.decide(answer["claims"][2])
    assert is_held(helpdesk.answer(answer))


def test_an_escalated_claim_holds_the_answer(helpdesk, reviewer):
    answer = helpdesk.submit()
    reviewer.decide(first(answer), "escalate", note="Unsure.")
    assert helpdesk.answer(answer)["status"] == "in_review"
    assert is_held(helpdesk.answer(answer))


def test_undo_takes_the_release_back(helpdesk, reviewer):
    answer = helpdesk.submit()
    expect(201, undo(reviewer, reviewer.decide(first(answer))))
    assert is_held(helpdesk.answer(answer))


def test_a_greeting_needs_no_evidence_once_marked_as_not_a_claim(observed, reviewer):
    answer = observed.submit(uncited("Hello!"), claim())
    reviewer.decide(answer["claims"][0], "not_a_claim")
    reviewer.decide(answer["claims"][1])
    assert observed.answer(answer)["releasable"]


def test_a_newer_version_in_force_stops_the_release(helpdesk, approved):
    workspace.document("travel", REVISED)
    now = helpdesk.answer(approved)
    assert is_held(now)
    assert (citation_of(now)["version"], citation_of(now)["freshness"]) == (1, "edited")


def test_a_superseded_citation_is_unchanged_if_its_sentence_survived(helpdesk, reviewer):
    workspace.document("travel", REVISED)
    answer = helpdesk.submit(claim("Be quick.", quoting(RECEIPT_RULE, version=1)))
    reviewer.decide(first(answer))
    assert citation_of(helpdesk.answer(answer))["freshness"] == "unchanged"
    assert helpdesk.answer(answer)["releasable"]


def test_a_version_with_the_same_text_holds_the_release_only_until_it_is_read(helpdesk, approved):
    workspace.document("travel", TRAVEL.replace("Economy", "**Economy**"), indexed=False)
    assert citation_of(helpdesk.answer(approved))["freshness"] == "checking"
    assert is_held(helpdesk.answer(approved))
    outbox.run_due()
    assert citation_of(helpdesk.answer(approved))["freshness"] == "unchanged"
    assert helpdesk.answer(approved)["releasable"]


def test_a_version_that_failed_stops_the_release(helpdesk, approved):
    assert workspace.document("travel", b"Not a PDF.", suffix=".pdf").status == "failed"
    assert citation_of(helpdesk.answer(approved))["freshness"] == "checking"
    assert is_held(helpdesk.answer(approved))


@pytest.mark.parametrize("indexed", [True, False])
def test_a_future_version_stops_the_release_when_its_date_passes(helpdesk, approved, indexed):
    workspace.document("travel", REVISED, effective=in_days(1), indexed=indexed)
    assert helpdesk.answer(approved)["releasable"]
    with later(days=1, minutes=1):
        assert is_held(helpdesk.answer(approved))


def test_a_revision_of_another_document_changes_nothing(helpdesk, approved):
    workspace.document("rail", "Trains are free.")
    workspace.document("rail", "Trains cost money.")
    assert helpdesk.answer(approved)["releasable"]


@pytest.mark.parametrize(("days", "quote"), [(-1, "below $500"), (3, "below $300")])
def test_the_senders_date_cannot_release_a_version_that_is_not_in_force(travel, days, quote):
    workspace.document("travel", REVISED, effective=in_days(2) if days > 0 else None)
    discovery = workspace.assistant("discovery", risk="low")
    assert is_held(discovery.submit(claim("Fly.", quoting(quote)), answered_at=in_days(days)))


def test_the_release_stops_when_the_requester_is_no_longer_entitled(db):
    payroll = restricted_pay(user_groups=["hr"], risk="low")
    answer = payroll.submit(bonus_claim())
    assert answer["releasable"]
    change_assistant(actor=OPERATOR, assistant=payroll.actor, user_groups=[])
    assert is_held(payroll.answer(answer))


def test_an_assistant_that_lost_a_document_no_longer_sees_its_text(db):
    payroll = restricted_pay(user_groups=["hr"])
    answer = payroll.submit(bonus_claim())
    change_assistant(actor=OPERATOR, assistant=payroll.actor, groups=[])
    assert citation_of(answer)["quote"] == BONUS_RULE
    assert BONUS_RULE not in str(payroll.answer(answer))


def test_a_passage_outside_the_library_is_good_below_high_risk(helpdesk, reviewer):
    answer = helpdesk.submit(claim("Park upstairs.", {"source": "1"}), sources=[FAQ])
    reviewer.decide(first(answer))
    assert helpdesk.answer(answer)["releasable"]


def test_two_acceptances_do_not_release_a_high_risk_answer(helpdesk, reviewer, teammate):
    answer = helpdesk.submit(risk="high")
    reviewer.decide(first(answer))
    teammate.decide(first(answer))
    assert helpdesk.answer(answer)["status"] == "awaiting_signoff"
    assert is_held(helpdesk.answer(answer))


def test_at_low_risk_the_gate_is_enough(travel, reviewer):
    answer = workspace.assistant("discovery", risk="low").submit()
    assert (answer["status"], first(answer)["state"]) == ("unreviewed", "unreviewed")
    assert answer["releasable"]
    assert offered(reviewer) is None


def test_at_low_risk_an_observed_violation_is_held_for_review(travel, reviewer):
    discovery = workspace.assistant("discovery", risk="low", mode="observe")
    answer = discovery.submit(claim(), uncited())
    assert is_held(answer)
    assert offered(reviewer) == answer["claims"][1]["id"]


def test_lowering_an_assistants_risk_releases_nothing_already_sent(helpdesk):
    answer = helpdesk.submit()
    change_assistant(actor=OPERATOR, assistant=helpdesk.actor, risk="low")
    assert is_held(helpdesk.answer(answer))
