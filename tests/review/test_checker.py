"""The support checker points, orders and pulls claims into review. It never decides one."""

import pytest

from reviewer.answers import checking
from reviewer.intake import trial
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger.verification import verify
from reviewer.review.models import Assessment
from tests import workspace
from tests.answers.helpers import first, offered, states
from tests.workspace import FARE_RULE, RECEIPT_RULE, claim, expect, quoting, uncited

FLAWED = claim("Any flight can be booked without approval.")
SOUND = claim(RECEIPT_RULE, quoting(RECEIPT_RULE))
HINTED = '<u class="hinted">where the fare is below $500</u>'


def checks(sender, *claims, **fields):
    body = {"question": "May I fly?", "claims": list(claims), **fields}
    return [each["check"] for each in expect(200, sender.post("/answers/check", body))["claims"]]


def test_a_trial_gives_the_verdict_the_score_and_the_words_to_look_at(helpdesk):
    flawed, sound, bare = checks(helpdesk, FLAWED, SOUND, uncited())
    assert (flawed["verdict"], sound["verdict"]) == ("doubtful", "supported")
    assert flawed["support"] < sound["support"] <= 1
    assert any("below $500" in (finding["quote"] or "") for finding in flawed["findings"])
    assert bare == {"verdict": "not_checked", "support": None, "findings": []}
    assert not Assessment.objects.exists()


def test_the_rest_of_a_passage_from_outside_is_read_with_its_quote(helpdesk):
    source = {"id": "1", "text": "🚗 Welcome. Parking is free if you arrive before 8:00."}
    partial = claim("Parking is free.", {"source": "1", "quote": "Parking is free"})
    (check,) = checks(helpdesk, partial, sources=[source])
    assert check["findings"][0]["quote"] == "if you arrive before 8:00"


def test_a_checker_that_fails_checks_nothing(helpdesk, monkeypatch):
    monkeypatch.setattr(checking, "RULES", checking.RULES._replace(check=lambda *given: 1 / 0))
    assert checks(helpdesk, SOUND)[0]["verdict"] == "not_checked"


def test_a_model_that_cannot_be_loaded_checks_nothing_and_admins_see_it(
    helpdesk, settings, tmp_path
):
    settings.CHECK_MODEL = str(tmp_path)
    assert checks(helpdesk, SOUND)[0]["verdict"] == "not_checked"
    helpdesk.submit(SOUND)
    outbox.run_due()
    assert Job.objects.get().error == "ModelUnavailable"


@pytest.mark.parametrize("has_run", [True, False])
def test_the_screen_points_at_the_words_and_keeps_the_score_back(helpdesk, reviewer, has_run):
    helpdesk.submit(FLAWED)
    if has_run:
        outbox.run_due()
    page = reviewer.pages.get("/review/").text
    assert "Look at" in page
    assert HINTED in page
    assert "doubtful" not in page


@pytest.mark.parametrize("has_run", [True, False])
def test_a_condition_that_the_question_states_is_not_pointed_at(helpdesk, reviewer, has_run):
    answered = claim("Domestic flights can be booked without approval.")
    question = "Do I need approval if the fare is below $500?"
    assert "below $500" in str(checks(helpdesk, answered))
    assert "below $500" not in str(checks(helpdesk, answered, question=question))
    helpdesk.submit(answered, question=question)
    if has_run:
        outbox.run_due()
    page = reviewer.pages.get("/review/").text
    assert answered["text"] in page
    assert HINTED not in page


def test_claims_past_the_limit_of_a_trial_are_not_checked(helpdesk, monkeypatch):
    monkeypatch.setattr(trial, "MOST_CHECKED", 1)
    assert [x["verdict"] for x in checks(helpdesk, SOUND, FLAWED)] == ["supported", "not_checked"]


def test_the_score_follows_the_decision(helpdesk, reviewer):
    answer = helpdesk.submit(FLAWED)
    outbox.run_due()
    form = {"verdict": "accept", "seen": reviewer.lease(first(answer))["seen"]}
    page = reviewer.pages.post(f"/review/claims/{first(answer)['id']}/decide/", form).text
    assert "The checker had it as doubtful" in page


def test_other_evidence_brings_its_own_hints(helpdesk, reviewer):
    answer = helpdesk.submit(claim(FLAWED["text"], quoting(RECEIPT_RULE)))
    outbox.run_due()
    span = expect(200, reviewer.get("/search", q=FARE_RULE))["results"][0]["span"]
    pane = reviewer.pages.get(f"/review/claims/{first(answer)['id']}/evidence/", {"evidence": span})
    assert HINTED in pane.text


def test_doubt_can_order_the_queue_and_approves_nothing(helpdesk, reviewer, teammate):
    sound, flawed = helpdesk.submit(SOUND), helpdesk.submit(FLAWED)
    outbox.run_due()
    assert states(helpdesk.answer(sound)) == ["pending"]
    assert offered(reviewer, "?order=doubt") == first(flawed)["id"]
    assert offered(teammate, "?order=doubt") == first(sound)["id"]


def test_doubt_pulls_a_low_risk_claim_into_review_without_holding_it(travel, reviewer):
    finder = workspace.assistant("finder", risk="low")
    answer = finder.submit(SOUND, FLAWED)
    assert offered(reviewer) is None
    outbox.run_due()
    assert offered(reviewer) == answer["claims"][1]["id"]
    assert finder.answer(answer)["releasable"]
    reviewer.reject(answer["claims"][1])
    assert not finder.answer(answer)["releasable"]
    verify()
