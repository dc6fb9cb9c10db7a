from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewer.intake.api import LARGEST_BATCH
from tests.answers.helpers import listed
from tests.workspace import claim, expect, uncited


def answer(*claims, **fields):
    return {"question": "May I?", "claims": list(claims), **fields}


def send(sender, *answers):
    return sender.post("/answers/batch", {"answers": answers})


def test_each_answer_has_the_result_that_it_would_have_had_alone(helpdesk):
    first = answer(claim(), external_id="a")
    sent = [first, {"claims": []}, answer(uncited()), first, answer(external_id="a"), 7, answer()]
    results = expect(200, send(helpdesk, *sent))["results"]
    assert [each["status"] for each in results] == [201, 422, 422, 200, 409, 422, 201]
    statuses = [each["answer"] and each["answer"]["status"] for each in results]
    assert statuses == ["in_review", None, "blocked", "in_review", None, None, "declined"]
    assert results[1]["detail"] == "question: Field required"
    assert "no_support" in results[2]["detail"]
    assert results[0]["answer"] == results[3]["answer"]
    assert len(listed(helpdesk)) == 3


def test_a_batch_past_the_limit_stores_nothing(helpdesk):
    refused = expect(422, send(helpdesk, *[answer()] * (LARGEST_BATCH + 1)))
    assert f"at most {LARGEST_BATCH}" in refused["detail"]
    assert listed(helpdesk) == []


def test_only_an_assistant_may_send(lead):
    expect(403, send(lead, answer()))


def test_queries_do_not_grow_with_the_batch(helpdesk):
    def queries(name, size):
        batch = [answer(claim(), external_id=f"{name}{n}") for n in range(size)]
        with CaptureQueriesContext(connection) as made:
            expect(200, send(helpdesk, *batch))
            expect(200, send(helpdesk, *batch))
        return len(made)

    queries("warm", 1)
    assert queries("a", 2) == queries("b", 8)
