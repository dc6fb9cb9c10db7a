import pytest

from tests.workspace import claim


@pytest.mark.parametrize("undecided", range(3))
def test_one_undecided_claim_holds_the_whole_answer(helpdesk, reviewer, undecided):
    answer = helpdesk.submit(claim(), claim(), claim())
    last = answer["claims"].pop(undecided)
    for each in answer["claims"]:
        reviewer.decide(each)
    lease = reviewer.lease(last)
    now = helpdesk.answer(answer)
    assert (now["status"], now["releasable"], now["released_text"]) == ("in_review", False, None)
    reviewer.send_decision(lease)
    assert helpdesk.answer(answer)["releasable"]
