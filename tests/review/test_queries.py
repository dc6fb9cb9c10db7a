"""The reviewer's path costs the same few queries, however full the queue or long the answer."""

import pytest
from django.db import connection

from reviewer.jobs import outbox
from tests import workspace
from tests.workspace import RECEIPT_RULE, claim, expect, quoting

LOCK = connection.vendor == "postgresql"  # The advisory one.

pytestmark = pytest.mark.parametrize("backlog", [1, 12])


@pytest.fixture
def answers(helpdesk, backlog):
    """The first has one claim, and the rest grow in number and length with the backlog."""
    citations = [quoting(RECEIPT_RULE)] * backlog
    long = [claim("Send receipts in 30 days.", *citations)] * (backlog + 1)
    sent = [helpdesk.submit(), *(helpdesk.submit(*long) for _ in range(backlog))]
    outbox.run_due()
    return sent


def accept_on_the_page(reviewer, lease):
    return reviewer.pages.post(
        f"/review/claims/{lease['claim']['id']}/decide/",
        {"verdict": "accept", "seen": lease["seen"]},
        headers={"HX-Request": "true"},
    )


def test_deciding_and_getting_the_next_claim_of_the_answer(
    answers, reviewer, django_assert_num_queries
):
    first, second = answers[1]["claims"][:2]
    lease = reviewer.lease(first)
    with django_assert_num_queries(23 + LOCK):
        page = accept_on_the_page(reviewer, lease)
    assert f'data-claim-id="{second["id"]}"' in page.text


def test_deciding_and_moving_to_the_next_answer(answers, reviewer, django_assert_num_queries):
    lease = reviewer.lease(answers[0]["claims"][0])
    with django_assert_num_queries(33 + LOCK):
        page = accept_on_the_page(reviewer, lease)
    assert f'data-claim-id="{answers[1]["claims"][0]["id"]}"' in page.text


def test_taking_and_deciding_through_the_api(answers, reviewer, django_assert_num_queries):
    reviewer.decide(answers[0]["claims"][0])
    with django_assert_num_queries(11):
        lease = expect(200, reviewer.post("/queue/next"))
    with django_assert_num_queries(16 + LOCK):
        expect(201, reviewer.send_decision(lease))


def test_the_queue_page(answers, django_assert_num_queries):
    lead = workspace.person("lead", "lead")
    with django_assert_num_queries(31):
        assert lead.pages.get("/queue/").status_code == 200
