from functools import partial

import pytest
from django.db import OperationalError, connection

from reviewer.ledger.verification import verify
from tests import workspace
from tests.answers.helpers import (
    at_once,
    first,
    history,
    later,
    listed,
    offered,
    refusal,
    states,
    undo,
)
from tests.review.screen import Screen, open_claim, press
from tests.workspace import claim, expect


def drain(member, filters):
    decided = []
    while (response := member.post(f"/queue/next{filters}")).status_code != 204:
        lease = expect(200, response)
        expect(201, member.send_decision(lease))
        decided.append(lease["claim"]["id"])
    return decided


def team(size):
    return [workspace.person(f"reviewer {number}", "reviewer") for number in range(size)]


@pytest.mark.parametrize(
    "filters", [[""], ["?kind=permission", "?document=travel", "?assistant=helpdesk"]], ids=str
)
def test_fifteen_reviewers_make_exactly_150_decisions(transactional_db, helpdesk, lead, filters):
    answers = [helpdesk.submit(*[claim()] * 5) for _ in range(30)]
    shares = at_once(*map(partial, [drain] * 15, team(15), filters * 15))
    waiting = [each["id"] for answer in answers for each in answer["claims"]]
    assert sorted(claim_id for share in shares for claim_id in share) == sorted(waiting)
    assert len(listed(lead, status="approved")) == 30
    verify()


def test_racing_reviewers_give_each_high_risk_claim_two_people(transactional_db, helpdesk):
    answers = [helpdesk.submit(*[claim()] * 3, risk="high") for _ in range(4)]
    shares = at_once(*(partial(drain, member, "") for member in team(5)))
    for each in (each for answer in answers for each in answer["claims"]):
        assert sorted(share.count(each["id"]) for share in shares) == [0, 0, 0, 1, 1]
    verify()


def test_of_those_who_choose_one_claim_at_once_one_gets_it(transactional_db, helpdesk):
    path = f"/claims/{first(helpdesk.submit())['id']}/lease"
    replies = at_once(*(partial(member.post, path) for member in team(5)))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409, 409]


def test_a_late_decision_is_a_conflict_that_leaves_the_typing_alone(helpdesk, reviewer, teammate):
    answer = helpdesk.submit()
    screen = open_claim(reviewer, first(answer))
    with later(hours=1):
        teammate.decide(first(answer))
        response = press(reviewer, screen, "reject", reason="other", correction="My words.")
    # Only a message comes back, so nothing replaces the form.
    assert (response.status_code, response["Content-Type"]) == (409, "text/plain; charset=utf-8")
    assert not {"HX-Redirect", "HX-Refresh"} & set(response.headers)
    assert [each["reviewer"] for each in history(reviewer, first(answer))] == ["teammate"]


def test_a_second_review_goes_to_another_person_who_is_blind(helpdesk, reviewer, lead):
    answer = helpdesk.submit(risk="high")
    waiting = first(answer)
    reviewer.reject(waiting, correction="A telling correction.")
    assert offered(reviewer) is None
    assert refusal(409, reviewer.post(f"/claims/{waiting['id']}/lease"))
    assert expect(200, lead.post("/queue/next"))["claim"] == waiting
    assert lead.answer(answer) == answer
    assert history(lead, waiting) == []
    for path in (answer["url"], "/review/", "/cases/"):
        assert "telling" not in lead.pages.get(path).text
    lead.reject(waiting)
    assert states(helpdesk.answer(answer)) == ["rejected"]


def test_one_person_cannot_hold_both_reviews(helpdesk, reviewer, teammate):
    waiting = first(helpdesk.submit(risk="high"))
    teammate.lease(waiting)
    reviewer.lease(waiting)
    teammate.post(f"/claims/{waiting['id']}/skip")
    reviewer.decide(first(helpdesk.submit()))
    assert offered(reviewer) == waiting["id"]
    assert offered(workspace.person("third", "reviewer")) == waiting["id"]


def test_a_failing_queue_is_an_error_and_never_all_done(helpdesk, reviewer):
    def fail_on_the_queue(execute, sql, *rest):
        if "review_slot" in sql:
            raise OperationalError("The database went away.")
        return execute(sql, *rest)

    helpdesk.submit()
    reviewer.api.raise_request_exception = reviewer.pages.raise_request_exception = False
    with connection.execute_wrapper(fail_on_the_queue):
        reply, page = reviewer.post("/queue/next"), reviewer.pages.get("/review/")
    assert refusal(503, reply)
    assert page.status_code == 503
    assert "Nothing is waiting" not in page.text


def test_an_answer_sent_twice_is_one_answer_and_other_content_a_conflict(helpdesk, reviewer):
    answer = helpdesk.submit(external_id="chat-1")
    assert expect(200, helpdesk.send(claim(), external_id="chat-1")) == answer
    assert refusal(409, helpdesk.send(claim("Walk."), external_id="chat-1"))
    assert drain(reviewer, "") == [first(answer)["id"]]


def test_a_retry_after_a_lost_reply_is_the_same_decision(helpdesk, reviewer):
    lease = reviewer.lease(first(helpdesk.submit()))
    assert expect(201, reviewer.send_decision(lease)) == expect(200, reviewer.send_decision(lease))
    assert len(history(reviewer, lease["claim"])) == 1


def test_a_double_click_makes_one_decision_and_both_say_saved(transactional_db, helpdesk, reviewer):
    answer = helpdesk.submit(claim(), claim())
    screen = open_claim(reviewer, first(answer))
    clicks = [partial(press, workspace.Member(reviewer.actor), screen, "accept") for _ in range(4)]
    for reply in at_once(*clicks):
        assert "✓ Saved" in reply.text
        assert Screen(reply).claim_id == answer["claims"][1]["id"]
    assert len(history(reviewer, first(answer))) == 1
    assert states(helpdesk.answer(answer)) == ["accepted", "pending"]


def test_an_old_tab_neither_changes_a_decision_nor_revives_an_undone_one(helpdesk, reviewer):
    answer = helpdesk.submit()
    old_tab = open_claim(reviewer, first(answer))
    decision = reviewer.decide(first(answer))
    assert press(reviewer, old_tab, "not_a_claim").status_code == 409
    assert states(helpdesk.answer(answer)) == ["accepted"]
    undo(reviewer, decision)
    revived = press(reviewer, old_tab, "accept")
    assert (revived.status_code, "Not saved" in revived.text) == (409, True)
    assert states(helpdesk.answer(answer)) == ["pending"]


def test_simultaneous_undos_are_recorded_once(transactional_db, helpdesk, reviewer, lead):
    decision = reviewer.decide(first(helpdesk.submit()))
    replies = at_once(*(partial(undo, member, decision) for member in (reviewer, lead)))
    assert sorted(reply.status_code for reply in replies) == [200, 201]
    verify()


def test_a_reviewer_cannot_edit_or_delete_anothers_decision(helpdesk, reviewer, teammate):
    lease = reviewer.lease(first(helpdesk.submit()))
    decision = expect(201, reviewer.send_decision(lease))
    before, path = history(reviewer, lease["claim"]), f"/decisions/{decision['id']}"
    assert refusal(403, undo(teammate, decision))
    assert refusal(409, teammate.send_decision(lease, "not_a_claim"))
    for page in ("/review", "/answers"):
        assert teammate.pages.post(f"{page}{path}/undo/").status_code == 403
    for method in ("PUT", "PATCH", "DELETE"):
        for target in (path, f"/claims/{lease['claim']['id']}/decisions"):
            assert teammate.api.generic(method, f"/api/v1{target}").status_code in (404, 405)
    assert history(reviewer, lease["claim"]) == before
