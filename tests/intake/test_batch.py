from datetime import timedelta
from unittest.mock import patch

from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from reviewer.accounts.actors import OPERATOR
from reviewer.intake.api import LARGEST_BATCH
from reviewer.jobs import lulls, outbox
from reviewer.jobs.models import Delivery, Job
from reviewer.jobs.tasks import Queue
from reviewer.ledger.verification import verify
from reviewer.review import assessing
from reviewer.review.models import Assessment
from reviewer.site.webhooks.actions import add_webhook
from tests import workspace
from tests.answers.helpers import FAQ, at_once, in_days, later, listed
from tests.jobs.receiver import receiving
from tests.workspace import RECEIPT_RULE, claim, expect, uncited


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


def test_large_batches_that_race_store_each_answer_once(transactional_db, travel, settings):
    settings.WEBHOOK_PRIVATE_HOSTS = ["127.0.0.1"]
    with receiving() as receiver:
        add_webhook(actor=OPERATOR, url=receiver.url)
    finder = workspace.assistant("finder", risk="low")
    outside = {"claims": [claim("Visitors park on level two.", {"source": "1"})], "sources": [FAQ]}
    batch = [answer(claim(), external_id=f"a{n}") | (outside if n % 2 else {}) for n in range(40)]
    senders = [workspace.Sender(finder.actor) for _ in range(2)]

    replies = at_once(*(lambda s=s: expect(200, send(s, *batch))["results"] for s in senders))
    assert sorted(each["status"] for reply in replies for each in reply) == [200] * 40 + [201] * 40
    assert Delivery.objects.count() == 40
    verify()


def test_short_passages_and_quotes_are_looked_up_together(helpdesk):
    workspace.document("hidden", "Lockers are emptied every Friday.", groups=["compliance"])

    def send_some(count):
        texts = [RECEIPT_RULE, "Lockers are emptied every Friday."]
        texts += [f"Gate {count}{n} opens onto level two. It shuts at nine." for n in range(count)]
        sources = [{"id": str(n), "text": text} for n, text in enumerate(texts)]
        claims = [claim("So.", {"source": x["id"], "quote": x["text"][:-18]}) for x in sources[2:]]
        claims += [claim("So.", {"source": "0"}), claim("So.", {"source": "1"})]
        with CaptureQueriesContext(connection) as made:
            (result,) = expect(200, send(helpdesk, answer(*claims, sources=sources)))["results"]
        documents = [each["citations"][0]["document"] for each in result["answer"]["claims"]]
        assert documents == [None] * count + ["travel", None]
        return len(made)

    send_some(1)
    assert send_some(2) == send_some(6)


def test_the_checker_waits_for_a_lull_in_an_import_except_at_low_risk(travel, monkeypatch):
    monkeypatch.setattr(assessing, "IMPORTED_AT_ONCE", 2)
    finder, batch = workspace.assistant("finder", risk="low"), [answer(claim(), risk="high")] * 2

    def checked_at(seconds, *sent):
        with later(seconds=seconds):
            expect(200, send(finder, *sent))
            outbox.run_due()
        return Assessment.objects.count()

    monkeypatch.setattr(lulls, "LULL", timedelta(seconds=100))
    assert checked_at(0, answer(claim()), *batch) == 1
    assert checked_at(150, *batch) == checked_at(300, *batch) == checked_at(450, *batch) == 1
    assert checked_at(610, *batch) == 1
    assert checked_at(660) == 3  # The first has waited for as long as any may.
    assert checked_at(900) == 11


def test_a_low_risk_answer_is_checked_ahead_of_an_imports_backlog(helpdesk, monkeypatch):
    monkeypatch.setattr(assessing, "IMPORTED_AT_ONCE", 1)
    for _ in range(3):
        helpdesk.submit()
    with later(minutes=1):
        low = workspace.assistant("finder", risk="low").submit()
        begun = Job.objects.filter(pk=outbox.due_job_ids(Queue.UNHURRIED.jobs)[0])
        begun.update(is_running=True, due_at=in_days(1))  # By the worker's other process.
        outbox.run_next(Queue.UNHURRIED.jobs)
    assert str(Assessment.objects.get().answer_id) == low["id"]


def test_an_import_does_not_put_off_a_check_that_met_an_outage(helpdesk, monkeypatch):
    monkeypatch.setattr(assessing, "IMPORTED_AT_ONCE", 2)
    monkeypatch.setattr(lulls, "LULL", timedelta(seconds=100))
    monkeypatch.setattr(outbox, "WAIT_OUT_OUTAGE", timedelta(seconds=50))
    alone = helpdesk.submit()
    with patch.object(assessing, "configured_checker", side_effect=OperationalError):
        outbox.run_due()
    expect(200, send(helpdesk, *[answer(claim())] * 2))
    with later(seconds=60):
        outbox.run_due()
    assert str(Assessment.objects.get().answer_id) == alone["id"]
