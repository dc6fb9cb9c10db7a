"""A revision reopens exactly the claims whose passage, or its governing text, changed."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.jobs import outbox
from reviewer.ledger.verification import verify
from reviewer.library.lifecycle import set_withdrawn, void_version
from reviewer.review.models import Checkpoint
from tests import workspace
from tests.answers.helpers import (
    REVISED,
    blocked,
    citation_of,
    codes,
    first,
    history,
    later,
    offered,
    states,
    undo,
)
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL, claim, expect, quoting

NEW_RULE = FARE_RULE.replace("$500", "$300")


@pytest.fixture(autouse=True)
def _state_follows_from_facts(db):
    yield
    verify()


@pytest.fixture
def approved(helpdesk, reviewer):
    answer = helpdesk.submit(claim("Below $500 needs no approval."))
    reviewer.decide(first(answer))
    return answer


def standing(sender, answer):
    now = sender.answer(answer)
    return now["status"], now["releasable"], citation_of(now)["freshness"]


def test_only_the_claim_whose_passage_changed_is_reopened(helpdesk, reviewer):
    answer = helpdesk.submit(claim(), claim("Be quick.", quoting(RECEIPT_RULE)))
    for each in answer["claims"]:
        reviewer.decide(each)
    workspace.document("travel", REVISED)
    assert states(helpdesk.answer(answer)) == ["stale", "accepted"]
    assert offered(reviewer, "?lane=new") is None
    assert offered(reviewer, "?lane=changed") == first(answer)["id"]


def test_accepting_again_binds_the_claim_to_the_new_passage(helpdesk, reviewer, approved):
    workspace.document("travel", REVISED)
    again = reviewer.decide(first(approved))
    assert standing(helpdesk, approved) == ("approved", True, "current")
    assert citation_of(helpdesk.answer(approved))["quote"] == NEW_RULE

    workspace.document("travel", TRAVEL.replace("$500", "$200"))
    assert standing(helpdesk, approved) == ("stale", False, "edited")
    assert citation_of(helpdesk.answer(approved))["version"] == 2
    expect(201, undo(reviewer, again))
    assert citation_of(helpdesk.answer(approved))["version"] == 1


def test_the_screen_says_what_changed_and_underlines_it(reviewer, approved):
    workspace.document("travel", REVISED)
    page = reviewer.pages.get("/review/").text
    assert "was edited in version 2: " in page
    assert "Still holds" in page
    assert "Nothing that it cites is in force" not in page
    assert "<del>$500</del>" in page.replace("$<del>500", "<del>$500")
    assert "500</u>" in page


def test_a_version_that_could_not_be_read_is_badged_so(reviewer, approved):
    workspace.document("travel", b"\0" * 9, suffix=".txt")
    assert "Version 2 could not be read" in reviewer.pages.get(f"/answers/{approved['id']}/").text
    page = reviewer.pages.get("/library/travel/versions/2/changes/").text
    assert "Could not be read" in page
    assert "✓ In force" not in page


def test_a_removed_passage_needs_other_evidence(helpdesk, reviewer, approved):
    workspace.document("travel", TRAVEL.replace(FARE_RULE, ""))
    assert standing(helpdesk, approved) == ("stale", False, "removed")
    page = reviewer.pages.get("/review/").text
    assert "The cited passage is not in version 2" in page
    assert "Nothing that it cites is in force" in page
    expect(422, reviewer.send_decision(reviewer.lease(first(approved))))
    reviewer.decide(first(approved), citations=[quoting(RECEIPT_RULE)])
    assert standing(helpdesk, approved) == ("approved", True, "current")


def test_a_waiting_claim_moves_to_the_changed_queue_with_its_reviewer(helpdesk, reviewer):
    answer = helpdesk.submit()
    lease = reviewer.lease(first(answer))
    workspace.document("travel", REVISED)
    assert "source changed" in expect(409, reviewer.send_decision(lease))["detail"]
    reviewer.decide(first(answer))
    assert citation_of(helpdesk.answer(answer))["version"] == 2


def test_a_backdated_answer_passes_the_gate_and_is_stale_at_once(helpdesk):
    workspace.document("travel", REVISED)
    yesterday = (timezone.now() - timedelta(days=1)).isoformat()
    answer = helpdesk.submit(claim("So.", quoting(FARE_RULE, version=1)), answered_at=yesterday)
    assert (answer["status"], citation_of(answer)["freshness"]) == ("stale", "edited")


def test_a_version_that_nothing_cited_before_is_compared_on_demand(helpdesk, travel):
    workspace.document("travel", REVISED)
    workspace.document("travel", REVISED.replace("$300", "$200"))
    answer = helpdesk.submit(claim("Be quick.", quoting(RECEIPT_RULE, version=1)))
    assert citation_of(answer)["freshness"] == "checking"
    outbox.run_due()
    assert citation_of(helpdesk.answer(answer))["freshness"] == "unchanged"


def test_a_future_version_is_announced_and_takes_effect_with_no_write(helpdesk, approved):
    due = timezone.now() + timedelta(days=30)
    workspace.document("travel", REVISED, effective=due.isoformat())
    assert standing(helpdesk, approved) == ("approved", True, "current")
    assert citation_of(helpdesk.answer(approved))["changes_on"][:10] == due.date().isoformat()
    with later(days=31):
        assert standing(helpdesk, approved)[1:] == (False, "edited")
        outbox.run_due()
        assert standing(helpdesk, approved) == ("stale", False, "edited")
    assert Checkpoint.objects.latest("number").held_since == due


def test_an_old_version_uploaded_late_reopens_nothing(helpdesk, reviewer):
    workspace.document("rules", TRAVEL, effective="2026-01-01")
    answer = helpdesk.submit(claim("So.", quoting(FARE_RULE, "rules")))
    reviewer.decide(first(answer))
    workspace.document("rules", REVISED, effective="2025-01-01")
    assert standing(helpdesk, answer) == ("approved", True, "current")


def test_voiding_a_revision_gives_the_approval_back(helpdesk, reviewer, approved):
    workspace.document("travel", REVISED)
    void_version(actor=OPERATOR, key="travel", number=2, reason="A draft.")
    outbox.run_due()
    assert standing(helpdesk, approved) == ("approved", True, "current")
    assert offered(reviewer) is None


def test_an_answer_given_during_a_withdrawal_is_blocked_even_after_it(helpdesk, approved):
    set_withdrawn(actor=OPERATOR, key="travel", withdrawn=True)
    outbox.run_due()
    assert standing(helpdesk, approved) == ("stale", False, "withdrawn")
    during = timezone.now().isoformat()
    set_withdrawn(actor=OPERATOR, key="travel", withdrawn=False)
    outbox.run_due()
    assert standing(helpdesk, approved) == ("approved", True, "current")
    assert codes(blocked(helpdesk.send(claim(), answered_at=during))) == ["source_changed"]


def test_an_answer_that_was_rejected_anyway_is_not_queued_again(helpdesk, reviewer):
    answer = helpdesk.submit(claim(), claim("Be quick.", quoting(RECEIPT_RULE)))
    reviewer.decide(first(answer))
    rejection = reviewer.reject(answer["claims"][1])
    workspace.document("travel", REVISED)
    assert states(helpdesk.answer(answer)) == ["stale", "rejected"]
    assert offered(reviewer) is None
    expect(201, undo(reviewer, rejection))
    assert offered(reviewer, "?lane=changed") == first(answer)["id"]


def test_at_high_risk_two_people_look_again_blind(helpdesk, reviewer, teammate):
    answer = helpdesk.submit(risk="high")
    for member in (reviewer, teammate):
        member.decide(first(answer))
    workspace.document("travel", REVISED)
    reviewer.decide(first(answer))
    assert states(helpdesk.answer(answer)) == ["stale"]
    assert len(history(teammate, first(answer))) == 2
    teammate.decide(first(answer))
    assert standing(helpdesk, answer) == ("awaiting_signoff", False, "current")


def test_a_low_risk_answer_is_paused_and_queued_too(travel, reviewer):
    finder = workspace.assistant("finder", risk="low")
    answer = finder.submit()
    assert standing(finder, answer) == ("unreviewed", True, "current")
    workspace.document("travel", REVISED)
    assert standing(finder, answer) == ("stale", False, "edited")
    assert offered(reviewer) == first(answer)["id"]


def test_an_answer_is_held_when_its_lifetime_ends_and_then_retired(helpdesk, reviewer, approved):
    waiting = helpdesk.submit()
    change_assistant(actor=OPERATOR, assistant=helpdesk.actor, lifetime_days=30)
    outbox.run_due()
    assert helpdesk.answer(approved)["releasable"]
    with later(days=31):
        assert helpdesk.answer(approved)["held_by"] == ["expired"]
        outbox.run_due()
        assert {helpdesk.answer(each)["status"] for each in (approved, waiting)} == {"retired"}
        workspace.document("travel", REVISED)
        assert offered(reviewer) is None
