"""Rejected answers, and correcting them through the API."""

from reviewer.answers.models import Answer
from tests.workspace import RECEIPT_RULE, claim, expect, quoting

RECEIPTS = "Receipts are due in 30 days."
CORRECTION = "Economy flights below $500 need no approval."


def receipts():
    return claim(RECEIPTS, quoting(RECEIPT_RULE))


def rejected_answer(sender, *reviewers, **fields):
    """Its first claim is rejected with a correction, and its second accepted."""
    answer = sender.submit(claim(), receipts(), **fields)
    for reviewer in reviewers:
        reviewer.reject(answer["claims"][0], correction=CORRECTION)
        reviewer.decide(answer["claims"][1])
    return answer


def prefill(member, answer):
    return expect(200, member.get(f"/answers/{answer['id']}/correction"))


def as_offered(member, answer):
    offered = prefill(member, answer)
    kept = (each for each in offered["claims"] if not each["dropped"])
    claims = [{"text": each["text"], "replaces": each["replaces"]} for each in kept]
    return {"claims": claims, "unknowns": offered["unknowns"]}


def send(member, answer, body):
    return member.post(f"/answers/{answer['id']}/correction", body)


def issue(member, answer, body=None):
    return expect(201, send(member, answer, body or as_offered(member, answer)))


def refusal(member, answer, body, status=422):
    before = Answer.objects.count()
    detail = expect(status, send(member, answer, body))["detail"]
    assert Answer.objects.count() == before
    return detail


def states(answer):
    return [each["state"] for each in answer["claims"]]
