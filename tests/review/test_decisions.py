import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.people import change_person
from tests import workspace
from tests.answers.helpers import (
    REVISED,
    first,
    history,
    in_days,
    later,
    offered,
    refusal,
    states,
    undo,
)
from tests.review.screen import Screen, open_claim, press
from tests.workspace import RECEIPT_RULE, claim, expect, quoting

CLAIM = claim()["text"]
REJECTION = {"verdict": "reject", "reason": "contradicted", "correction": "Only below $500."}


@pytest.mark.parametrize(
    ("decision", "state"),
    [
        ({"verdict": "accept"}, "accepted"),
        ({"verdict": "not_a_claim"}, "not_a_claim"),
        ({"verdict": "escalate", "note": "Unsure."}, "escalated"),
        (REJECTION, "rejected"),
        (REJECTION | {"failing_words": "Any flight"}, "rejected"),
        ({"verdict": "reject", "reason": "not_in_source", "unanswerable": True}, "rejected"),
    ],
)
def test_a_decision_sets_the_state_and_an_undo_takes_it_back(helpdesk, reviewer, decision, state):
    answer = helpdesk.submit()
    made = reviewer.decide(first(answer), **decision)
    assert states(helpdesk.answer(answer)) == [state]
    assert offered(reviewer) is None
    expect(201, undo(reviewer, made))
    assert helpdesk.answer(answer) == answer
    assert offered(reviewer) == first(answer)["id"]


def test_an_incomplete_decision_is_refused_and_the_lease_still_works(helpdesk, reviewer):
    lease = reviewer.lease(first(helpdesk.submit()))
    for decision in [
        {"verdict": "accept_all"},
        {"verdict": "accept", "reason": "other"},
        {"verdict": "escalate"},
        {"verdict": "escalate", "note": " "},
        {"verdict": "not_a_claim", "citations": [quoting(RECEIPT_RULE)]},
        {"verdict": "reject", "reason": "wrong_citation"},
        REJECTION | {"reason": None},
        REJECTION | {"reason": "dislike"},
        REJECTION | {"correction": None},
        REJECTION | {"correction": " \n"},
        REJECTION | {"correction": f" {CLAIM}\n"},
        REJECTION | {"correction": "a\0"},
        REJECTION | {"correction": "x" * 20_001},
        REJECTION | {"failing_words": "by train"},
        REJECTION | {"score": 1},
    ]:
        assert refusal(422, reviewer.send_decision(lease, **decision)), decision
    expect(201, reviewer.send_decision(lease))


def test_seen_is_good_only_for_its_claim_and_its_reviewer(helpdesk, reviewer, teammate):
    one, other = map(reviewer.lease, helpdesk.submit(claim(), claim())["claims"])
    assert refusal(409, teammate.send_decision(one))
    for seen in (other["seen"], "", "é:é", one["seen"][:-2]):
        assert refusal(409, reviewer.send_decision(one | {"seen": seen}))


@pytest.mark.parametrize("indexed", [True, False])
def test_a_decision_on_evidence_that_moved_on_is_a_conflict(helpdesk, reviewer, indexed):
    waiting = first(helpdesk.submit())
    lease = reviewer.lease(waiting)
    workspace.document("travel", REVISED, indexed=indexed)
    assert refusal(409, reviewer.send_decision(lease))
    assert history(reviewer, waiting) == []
    reviewer.reject(waiting, "outdated_source")


def test_a_date_passing_moves_the_evidence_on_too(helpdesk, reviewer):
    workspace.document("travel", REVISED, effective=in_days(1))
    lease = reviewer.lease(first(helpdesk.submit()))
    with later(days=2):
        assert refusal(409, reviewer.send_decision(lease))


def test_typing_is_kept_when_the_evidence_moved_on(helpdesk, reviewer):
    answer = helpdesk.submit()
    screen = open_claim(reviewer, first(answer))
    workspace.document("travel", REVISED)
    response = press(reviewer, screen, "reject", reason="other", correction="Ask <b>first</b>.")
    again = Screen(response)
    assert (response.status_code, "Not saved" in again.html) == (409, True)
    assert (again.fields["reason"], again.fields["correction"]) == ("other", "Ask <b>first</b>.")
    assert "Saved" in press(reviewer, again, "reject").text
    assert states(helpdesk.answer(answer)) == ["rejected"]


def test_the_screen_saves_and_moves_to_the_next_claim(helpdesk, reviewer):
    answer = helpdesk.submit(claim(), claim())
    screen = Screen(reviewer.pages.get("/review/"))
    assert screen.fields["correction"] == CLAIM
    after = Screen(press(reviewer, screen, "accept", reason="other", note="Cancelled."))
    assert after.claim_id == answer["claims"][1]["id"]
    (decision,) = history(reviewer, first(answer))
    assert (decision["verdict"], decision["reason"], decision["note"]) == ("accept", None, None)


@pytest.mark.parametrize("change", [{"roles": ["auditor"]}, {"groups": []}, {"active": False}])
def test_a_lease_does_not_outlast_the_right_to_review(helpdesk, reviewer, change):
    answer = helpdesk.submit()
    lease = reviewer.lease(first(answer))
    change_person(actor=OPERATOR, person=reviewer.actor, **change)
    assert reviewer.send_decision(lease).status_code in (401, 403, 404)
    assert states(helpdesk.answer(answer)) == ["pending"]


def test_an_assistant_can_neither_decide_nor_undo(helpdesk, reviewer):
    lease = reviewer.lease(first(helpdesk.submit()))
    body = {"verdict": "accept", "seen": lease["seen"]}
    assert refusal(403, helpdesk.post(f"/claims/{lease['claim']['id']}/decisions", body))
    assert refusal(403, undo(helpdesk, expect(201, reviewer.send_decision(lease))))


def test_an_undone_decision_stays_on_record(helpdesk, reviewer):
    waiting = first(helpdesk.submit())
    undo(reviewer, reviewer.decide(waiting))
    reviewer.reject(waiting)
    record = [(each["verdict"], each["undone"]) for each in history(reviewer, waiting)]
    assert record == [("accept", True), ("reject", False)]


def test_a_repeated_undo_leaves_a_later_decision_alone(helpdesk, reviewer):
    answer = helpdesk.submit()
    mistake = reviewer.decide(first(answer))
    expect(201, undo(reviewer, mistake))
    reviewer.reject(first(answer))
    expect(200, undo(reviewer, mistake))
    assert states(helpdesk.answer(answer)) == ["rejected"]


def test_a_lead_may_undo_anothers_decision(helpdesk, reviewer, lead):
    answer = helpdesk.submit()
    expect(201, undo(lead, reviewer.decide(first(answer))))
    assert states(helpdesk.answer(answer)) == ["pending"]


def test_undo_on_the_screen_brings_the_claim_back(helpdesk, reviewer):
    answer = helpdesk.submit(claim(), claim())
    decision = reviewer.decide(first(answer))
    screen = Screen(reviewer.pages.post(f"/review/decisions/{decision['id']}/undo/"))
    assert screen.claim_id == first(answer)["id"]


def test_whoever_decides_next_does_not_see_an_undone_verdict(helpdesk, reviewer, teammate):
    answer = helpdesk.submit()
    undo(reviewer, reviewer.reject(first(answer), correction="A telling correction."))
    assert history(teammate, first(answer)) == []
    assert "telling" not in teammate.pages.get(answer["url"]).text
