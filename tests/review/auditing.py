"""Shared by the tests of the auditor's pages."""

from datetime import timedelta
from uuid import UUID

from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewer.jobs import outbox
from reviewer.review.answering.signing import fingerprint, sign_off
from reviewer.review.dockets import lock_answer
from tests import workspace
from tests.workspace import TRAVEL, expect

real_now = timezone.now


def go_back(monkeypatch, days):
    monkeypatch.setattr(timezone, "now", lambda: real_now() - timedelta(days=days))


def approve(answer, *people):
    outbox.run_due()  # The support check, which would otherwise run amid a later revision.
    return [person.decide(claim) for claim in answer["claims"] for person in people]


def undo(person, decision):
    expect(201, person.post(f"/decisions/{decision['id']}/undo"))


@transaction.atomic
def sign(lead, answer):
    pk = UUID(answer["id"])
    shown = fingerprint(lock_answer(lead.actor, pk))
    sign_off(actor=lead.actor, answer_id=pk, shown=shown, prove=lambda: "password")


def lower_the_fare(**options):
    return workspace.document("travel", TRAVEL.replace("$500", "$400"), **options)


def timeline(person, answer):
    return expect(200, person.get(f"/answers/{answer['id']}/timeline"))


def page(person, path, status=200, **query):
    response = person.pages.get(path, query)
    assert response.status_code == status, response.content
    return response.text


def queries(person, path):
    page(person, path)
    with CaptureQueriesContext(connection) as captured:
        page(person, path)
    return len(captured)
