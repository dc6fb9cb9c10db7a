from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from standardwebhooks import WebhookVerificationError

from reviewer.jobs import outbox
from reviewer.jobs.models import Delivery, Job, Webhook
from reviewer.jobs.webhooks import Notice, announce, delivery, exchange
from reviewer.jobs.webhooks.signing import new_seed, secret_from
from tests.jobs import work
from tests.jobs.receiver import receiving
from tests.jobs.test_runners import embedded_worker
from tests.servers import wait_until

pytestmark = pytest.mark.django_db

NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)


def notices(count=1, assistant_id=1):
    return [Notice("answer.held", NOON, assistant_id, {"sequence": n}) for n in range(count)]


def webhook_for(receiver, **fields):
    return Webhook.objects.create(url=receiver.url, seed=new_seed(), **fields)


def sending_jobs():
    return Job.objects.filter(name=outbox.name_of(delivery.deliver))


@pytest.fixture
def webhook(receiver):
    return webhook_for(receiver)


def test_a_notice_arrives_signed(receiver, webhook):
    data = {"external_id": "chat-é😀'%s", "releasable": True}
    announce([Notice("answer.releasable", NOON, 1, data)])
    outbox.run_due()
    (heard,) = receiver.heard
    assert heard.verified(secret_from(webhook.seed)) == {
        "type": "answer.releasable",
        "timestamp": "2027-01-02T12:00:00Z",
        "data": data,
    }
    with pytest.raises(WebhookVerificationError):
        heard.verified(secret_from(new_seed()))
    assert Delivery.objects.get().status == "delivered"
    assert not sending_jobs().exists()


def test_with_no_webhook_announcing_costs_one_query(django_assert_num_queries):
    with django_assert_num_queries(1):
        announce(notices(100))


def test_many_notices_make_one_job(webhook, django_assert_num_queries):
    with django_assert_num_queries(1 + 25 + 2):
        announce(notices(10_000))
    announce(notices())
    assert (Delivery.objects.count(), Job.objects.count()) == (10_001, 1)


def test_a_notice_is_rolled_back_with_its_cause(webhook):
    with transaction.atomic():
        announce(notices())
        transaction.set_rollback(True)
    assert not Delivery.objects.exists() and not Job.objects.exists()


def test_a_webhook_is_owed_only_what_it_covers(receiver):
    kinds = [{}, {"assistant_id": 2}, {"assistant_id": 3}, {"is_enabled": False}, {"is_gone": True}]
    webhooks = [webhook_for(receiver, **fields) for fields in kinds]
    announce(notices(1, assistant_id=1) + notices(2, assistant_id=2))
    assert [webhook.deliveries.count() for webhook in webhooks] == [3, 2, 0, 0, 0]


def test_notices_go_in_order_and_other_jobs_run_between_turns(receiver, webhook, monkeypatch):
    monkeypatch.setattr(delivery, "TURN_SECONDS", 0)
    announce(notices(5))
    outbox.enqueue(work.note, word="between")
    monkeypatch.setattr(work, "note", lambda word: work.done.append(len(receiver.heard)))
    outbox.run_due()
    assert work.done == [1]
    payloads = [heard.verified(secret_from(webhook.seed)) for heard in receiver.heard]
    assert [payload["data"]["sequence"] for payload in payloads] == [0, 1, 2, 3, 4]


def test_retries_keep_their_id_and_go_on_for_three_days(receiver, webhook, wait):
    receiver.replies(500)
    announce(notices())
    while job := sending_jobs().first():
        wait(job.due_at - timezone.now())
        outbox.run_due()
    assert len(receiver.heard) == 10
    assert len({(heard.headers["webhook-id"], heard.body) for heard in receiver.heard}) == 1
    times = [int(heard.headers["webhook-timestamp"]) for heard in receiver.heard]
    assert times == sorted(set(times))
    assert 75.5 < (times[-1] - times[0]) / 3600 < 83.5
    failed = Delivery.objects.get()
    assert (failed.status, failed.attempts) == ("failed", 10)
    assert failed.cause == "The receiver replied 500 (Internal Server Error)."


def test_a_notice_that_is_refused_does_not_hold_up_later_ones(receiver, webhook):
    receiver.replies(400)
    announce(notices())
    outbox.run_due()
    receiver.replies(200)
    announce(notices())
    outbox.run_due()
    assert [each.status for each in Delivery.objects.order_by("pk")] == ["waiting", "delivered"]


def test_a_busy_receiver_is_left_alone_for_as_long_as_it_asks(receiver, webhook, wait):
    receiver.replies(429, {"Retry-After": "600"})
    announce(notices(3))
    outbox.run_due()
    receiver.replies(200)
    wait(timedelta(minutes=9))
    announce(notices())
    outbox.run_due()
    assert len(receiver.heard) == 1
    wait(timedelta(minutes=1))
    outbox.run_due()
    assert Delivery.objects.filter(status="delivered").count() == 4


def test_a_receiver_that_hangs_is_tried_once_and_then_rested(receiver, webhook, monkeypatch):
    monkeypatch.setattr(exchange, "EXCHANGE_SECONDS", 0.2)
    receiver.hangs()
    announce(notices(50))
    outbox.run_due()
    assert Delivery.objects.filter(attempts=1).count() == 1
    assert outbox.due_job_ids() == []


def test_a_receiver_that_is_gone_is_sent_nothing_more(receiver, webhook):
    receiver.replies(410)
    announce(notices(2))
    outbox.run_due()
    announce(notices())
    assert len(receiver.heard) == 1
    assert list(Delivery.objects.order_by("pk").values_list("status", "cause")) == [
        ("failed", "The receiver replied 410 (Gone)."),
        ("failed", "The webhook was switched off."),
    ]
    assert not sending_jobs().exists()


def test_a_webhook_that_another_worker_holds_is_taken_up_when_its_time_is_over(
    receiver, webhook, wait
):
    Webhook.objects.update(taken_until=timezone.now() + delivery.LONGEST_TURN)
    announce(notices())
    outbox.run_due()
    assert receiver.heard == []
    wait(delivery.LONGEST_TURN)
    outbox.run_due()
    assert len(receiver.heard) == 1


def test_the_log_is_pruned_after_thirty_days(webhook, wait):
    for _ in range(2):
        announce(notices())
        outbox.run_due()
        wait(timedelta(days=20))
    outbox.run_due()
    assert Delivery.objects.count() == 1
    wait(timedelta(days=11))
    outbox.run_due()
    assert not Delivery.objects.exists() and not Job.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_receiver_that_hangs_holds_up_neither_jobs_nor_other_receivers(receiver):
    with embedded_worker(), receiving() as stuck:
        stuck.hangs()
        held = webhook_for(stuck)
        announce(notices())
        wait_until(lambda: stuck.heard)
        webhook_for(receiver)
        announce(notices())
        outbox.enqueue(work.note, word="meanwhile")
        wait_until(lambda: work.done and receiver.heard)
        assert len(stuck.heard) == 1
        assert not held.deliveries.filter(attempts=1).exists()
