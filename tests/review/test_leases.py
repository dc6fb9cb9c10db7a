import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewer.review import queue
from reviewer.review.models import Lane, Slot
from tests import workspace
from tests.answers.helpers import bonus_claim, first, later, offered, refusal, restricted_pay
from tests.workspace import claim, expect, quoting


def ids(answer):
    return [each["id"] for each in answer["claims"]]


def drain(member, filters=""):
    decided = []
    while claim_id := offered(member, filters):
        member.decide({"id": claim_id})
        decided.append(claim_id)
    return decided


def test_the_queue_hands_out_a_claim_with_its_evidence(helpdesk, reviewer):
    answer = helpdesk.submit()
    lease = expect(200, reviewer.post("/queue/next"))
    assert (lease["claim"], lease["answer_id"]) == (first(answer), answer["id"])


def test_the_order_holds_behind_a_backlog_that_is_not_theirs(helpdesk, reviewer):
    early = helpdesk.submit()
    restricted_pay(user_groups=["hr"]).submit(*[bonus_claim()] * (queue.FRONT + 1))
    late = [helpdesk.submit(claim(), claim()) for _ in range(2)]
    assert drain(reviewer) == [claim_id for answer in (early, *late) for claim_id in ids(answer)]


def test_claims_come_oldest_answer_first_and_in_their_order(helpdesk, observed, reviewer):
    answers = [sender.submit(claim(), claim(), claim()) for sender in (helpdesk, observed) * 2]
    assert drain(reviewer) == [claim_id for answer in answers for claim_id in ids(answer)]


def test_asking_again_gives_the_same_claim(helpdesk, reviewer):
    helpdesk.submit(claim(), claim())
    assert expect(200, reviewer.post("/queue/next")) == expect(200, reviewer.post("/queue/next"))


def test_a_reviewer_finishes_an_answer_before_going_back_to_an_older_one(helpdesk, reviewer):
    older, newer = helpdesk.submit(), helpdesk.submit(claim(), claim())
    reviewer.decide(first(newer))
    assert drain(reviewer) == [ids(newer)[1], *ids(older)]


def test_a_second_reviewer_starts_on_another_answer(helpdesk, reviewer, teammate):
    one, other = helpdesk.submit(claim(), claim()), helpdesk.submit()
    assert offered(reviewer) == ids(one)[0]
    assert drain(teammate) == [*ids(other), ids(one)[1]]


def test_a_leased_claim_goes_to_nobody_else_until_the_lease_runs_out(helpdesk, reviewer, teammate):
    held = first(helpdesk.submit())
    reviewer.lease(held)
    assert offered(teammate) is None
    assert refusal(409, teammate.post(f"/claims/{held['id']}/lease"))
    with later(hours=1):
        assert offered(teammate) == held["id"]


@pytest.mark.parametrize("through", ["api", "page"])
def test_renewing_keeps_the_claim_and_its_seen(helpdesk, reviewer, teammate, through):
    held = first(helpdesk.submit())
    lease = reviewer.lease(held)
    with later(hours=1):
        if through == "api":
            reviewer.lease(held)
        else:
            assert reviewer.pages.post(f"/review/claims/{held['id']}/renew/").status_code == 204
        assert offered(teammate) is None
        expect(201, reviewer.send_decision(lease))


def test_an_expired_lease_works_if_nobody_took_the_claim(helpdesk, reviewer):
    lease = reviewer.lease(first(helpdesk.submit()))
    with later(hours=3):
        expect(201, reviewer.send_decision(lease))


def test_an_expired_lease_is_lost_once_another_takes_the_claim(helpdesk, reviewer, teammate):
    held = first(helpdesk.submit())
    lease = reviewer.lease(held)
    with later(hours=1):
        teammate.lease(held)
        assert refusal(409, reviewer.send_decision(lease))
        assert reviewer.pages.post(f"/review/claims/{held['id']}/renew/").status_code == 409


@pytest.mark.parametrize("filters", ["?assistant=observed", "?document=rail", "?kind=amount"])
def test_a_filter_hands_out_only_what_matches(helpdesk, observed, reviewer, filters):
    workspace.document("rail", "Trains cost $5.")
    other = helpdesk.submit()
    wanted = observed.submit(claim("It is $5.", quoting("$5", "rail")))
    assert offered(reviewer) == first(other)["id"]
    page = reviewer.pages.get(f"/queue/{filters}").text
    assert (wanted["id"] in page, other["id"] in page) == (True, False)
    assert drain(reviewer, filters) == ids(wanted)


@pytest.mark.parametrize("filters", ["?kind=wish", "?lane=fast", "?asistant=helpdesk"])
def test_a_mistyped_filter_is_refused(helpdesk, reviewer, filters):
    helpdesk.submit()
    assert refusal(422, reviewer.post(f"/queue/next{filters}"))


def test_a_skipped_claim_is_hidden_from_that_reviewer_for_the_day(helpdesk, reviewer):
    skipped, other = ids(helpdesk.submit(claim(), claim()))
    assert offered(reviewer) == skipped
    for _ in range(2):
        assert reviewer.post(f"/claims/{skipped}/skip").status_code == 204
    assert drain(reviewer) == [other]
    with later(days=1):
        assert offered(reviewer) == skipped


def test_a_skipped_claim_is_free_for_others_at_once(helpdesk, reviewer, teammate):
    helpdesk.submit()
    skipped = offered(reviewer)
    reviewer.post(f"/claims/{skipped}/skip")
    assert offered(teammate) == skipped


def test_skipping_does_not_free_anothers_claim(helpdesk, reviewer, teammate):
    lease = reviewer.lease(first(helpdesk.submit()))
    teammate.post(f"/claims/{lease['claim']['id']}/skip")
    expect(201, reviewer.send_decision(lease))


def test_a_reviewer_can_take_back_what_they_skipped(helpdesk, reviewer):
    (skipped,) = ids(helpdesk.submit())
    assert "you skipped" in reviewer.pages.post(f"/review/claims/{skipped}/skip/").text
    reviewer.pages.post("/review/unskip/")
    assert offered(reviewer) == skipped


def test_only_reviewers_in_the_audience_are_handed_claims(helpdesk, stranger):
    waiting = first(helpdesk.submit())
    assert offered(stranger) is None
    assert refusal(404, stranger.post(f"/claims/{waiting['id']}/lease"))
    others = ("reader", "librarian", "auditor", "admin")
    for caller in (helpdesk, workspace.person("other", *others)):
        assert refusal(403, caller.post("/queue/next"))
        assert refusal(403, caller.post(f"/claims/{waiting['id']}/lease"))


def test_leads_see_how_much_nobody_is_able_to_review(lead):
    restricted_pay(user_groups=["hr"]).submit(bonus_claim(), bonus_claim())
    assert "Nobody is able to review 2 waiting claims" in lead.pages.get("/queue/").text
    workspace.person("insider", "reviewer", groups=["compliance", "hr"])
    assert "Nobody is able" not in lead.pages.get("/queue/").text


def test_claims_that_wait_for_a_lead_do_not_slow_the_search(helpdesk, reviewer):
    helpdesk.submit(*[claim()] * queue.FRONT)
    Slot.objects.update(lane=Lane.ESCALATED)
    waiting = helpdesk.submit()
    with CaptureQueriesContext(connection) as queries:
        slot = queue.next_slot(reviewer.actor, queue.EVERYTHING, after=None)
    assert str(slot.claim_id) == first(waiting)["id"]
    assert len([each for each in queries if "review_slot" in each["sql"]]) == 2
