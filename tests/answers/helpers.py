"""What the tests of answers, review and their results share."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Barrier
from unittest.mock import patch

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests import workspace
from tests.workspace import TRAVEL, claim, expect, quoting

REVISED = TRAVEL.replace("$500", "$300")
BONUS_RULE = "Directors receive a retention bonus of 18 percent."
PAY = f"# Executive pay\n\n{BONUS_RULE} It is paid each March.\n"
FAQ = {
    "id": "1",
    "title": "Parking FAQ",
    "url": "https://wiki.example.com/parking",
    "text": "Visitors park on level two. Permits cost $40 a month.",
}


def restricted_pay(name="payroll", **settings):
    """A document that only `hr` may read, and an assistant that may cite it."""
    workspace.document("pay", PAY, groups=["hr"])
    return workspace.assistant(name, groups=["hr"], **settings)


def bonus_claim():
    return claim("Directors get a bonus.", quoting(BONUS_RULE, "pay"))


def span_of(caller, words):
    return expect(200, caller.get("/search", q=words))["results"][0]


def text_of(caller, key, version=1):
    return expect(200, caller.get(f"/documents/{key}/versions/{version}"))["text"]


def blocked(response):
    return expect(422, response)["answer"]


def refusal(status, response):
    """The problem's detail. A blocked answer is not a refusal of the request."""
    problem = expect(status, response)
    assert response["Content-Type"] == "application/problem+json"
    assert "answer" not in problem
    return problem["detail"]


def codes(answer):
    return [each["code"] for entry in answer["claims"] for each in entry["violations"]]


def states(answer):
    return [entry["state"] for entry in answer["claims"]]


def citation_of(answer):
    ((citation,),) = (entry["citations"] for entry in answer["claims"])
    return citation


def first(answer):
    return answer["claims"][0]


def listed(caller, **filters):
    return [answer["id"] for answer in expect(200, caller.get("/answers", **filters))["results"]]


def offered(member, filters=""):
    """The id of the claim that the queue hands out, or None."""
    response = member.post(f"/queue/next{filters}")
    return None if response.status_code == 204 else expect(200, response)["claim"]["id"]


def history(member, claim):
    return expect(200, member.get(f"/claims/{claim['id']}/decisions"))["results"]


def undo(member, decision):
    return member.post(f"/decisions/{decision['id']}/undo")


def exported(lead, **filters):
    response = lead.get("/cases/export", **filters)
    assert response.status_code == 200
    return [json.loads(line) for line in response.getvalue().decode().splitlines()]


def in_days(days):
    return (timezone.now() + timedelta(days=days)).isoformat()


@contextmanager
def later(**interval):
    """Moves Django's clock forward. Nothing is written."""

    class Shifted(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(**interval)

    with patch.object(timezone, "datetime", Shifted):
        yield


@contextmanager
def rolled_back():
    block = transaction.atomic()
    block._from_testcase = True  # As Django marks a test's own, so that durable blocks may nest.
    with block:
        yield
        transaction.set_rollback(True)


def queries_of(call):
    with CaptureQueriesContext(connection) as captured:
        response = call()
        response.getvalue()
    assert response.status_code == 200
    return [query["sql"] for query in captured]


def at_once(*calls):
    """Runs each call on a thread and a database connection of its own."""
    start = Barrier(len(calls))

    def run(call):
        try:
            start.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
