import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from standardwebhooks import WebhookVerificationError

from reviewer.jobs import outbox
from reviewer.jobs.models import Delivery, Job, Webhook
from reviewer.jobs.webhooks import Notice, announce
from reviewer.ledger.models import Snapshot
from tests import workspace
from tests.jobs import conftest
from tests.servers import wait_until
from tests.site.installation import Installation
from tests.workspace import expect

pytestmark = pytest.mark.django_db

receiver = conftest.receiver

SECRET = re.compile(r"whsec_[\w+/=]+")


@pytest.fixture
def admin(db):
    return workspace.person("admin", "admin")


@pytest.fixture
def hook(admin, receiver):
    added = expect(201, admin.post("/webhooks", {"url": f"{receiver.url}?key=private"}))
    return added | {"path": f"/webhooks/{added['id']}"}


def patch(caller, hook, **body):
    return caller.api.patch(f"/api/v1{hook['path']}", body, content_type="application/json")


def notify(count=1):
    data = {"id": "a1", "assistant": "<b>helpdesk</b>"}
    announce([Notice("answer.held", timezone.now(), 1, data)] * count)


def log(admin, hook, **query):
    return expect(200, admin.get(f"{hook['path']}/deliveries", **query))


def test_the_secret_signs_and_is_given_only_once(admin, hook, receiver):
    test = expect(200, admin.post(f"{hook['path']}/test"))
    assert (test["status"], test["attempts"]) == ("delivered", 1)
    assert receiver.heard[0].verified(hook["secret"])["type"] == "webhook.test"
    assert receiver.heard[0].headers["webhook-id"] == test["message_id"]
    later = [admin.get("/webhooks"), admin.get(hook["path"]), admin.pages.get(f"{hook['path']}/")]
    assert all(receiver.url in reply.text and "whsec_" not in reply.text for reply in later)
    assert hook["secret"].removeprefix("whsec_") not in str(Webhook.objects.values().get())


def test_the_page_shows_a_new_secret_once(admin, receiver):
    page = admin.pages.post("/webhooks/", {"url": receiver.url}, follow=True)
    (first,), address = SECRET.findall(page.text), page.request["PATH_INFO"]
    assert not SECRET.search(admin.pages.get(address).text)
    (second,) = SECRET.findall(admin.pages.post(f"{address}secret/", follow=True).text)
    assert "The test was delivered" in admin.pages.post(f"{address}test/", follow=True).text
    assert first != second
    assert receiver.heard[0].verified(second)


def test_a_replaced_secret_signs_for_a_day(admin, hook, receiver):
    new = expect(200, admin.post(f"{hook['path']}/secret"))["secret"]
    admin.post(f"{hook['path']}/test")
    until = Webhook.objects.get().old_seed_until
    assert timedelta(hours=23) < until - timezone.now() <= timedelta(hours=24)
    Webhook.objects.update(old_seed_until=timezone.now())
    admin.post(f"{hook['path']}/test")
    during, after = receiver.heard
    assert during.verified(hook["secret"]) and during.verified(new) and after.verified(new)
    with pytest.raises(WebhookVerificationError):
        after.verified(hook["secret"])


def test_a_private_address_is_refused_and_what_was_typed_is_kept(admin, hook, receiver, settings):
    settings.WEBHOOK_PRIVATE_HOSTS = []
    url = f"{receiver.url}/other"
    for reply in (admin.post("/webhooks", {"url": url}), patch(admin, hook, url=url)):
        assert "private address" in expect(422, reply)["detail"]
    for address in ("/webhooks/", f"{hook['path']}/"):
        page = admin.pages.post(address, {"url": url})
        assert page.status_code == 422
        assert "private address" in page.text and f'value="{url}"' in page.text
    assert Webhook.objects.get().url == hook["url"]
    assert expect(200, patch(admin, hook, enabled=False))["enabled"] is False


def test_a_change_replaces_only_what_it_names(admin, hook, helpdesk):
    assert expect(200, patch(admin, hook, assistant="helpdesk"))["assistant"] == "helpdesk"
    assert expect(200, patch(admin, hook, enabled=True))["assistant"] == "helpdesk"
    assert expect(200, patch(admin, hook, assistant=None))["assistant"] is None
    admin.pages.post(f"{hook['path']}/", {"url": hook["url"], "assistant": "helpdesk"})
    for body in ({"assistant": "nobody"}, {"assistant": ""}, {"url": ""}, {"secret": "mine"}):
        expect(422, patch(admin, hook, **body))
    assert Webhook.objects.get().assistant_id == helpdesk.actor.pk


def test_what_was_missed_while_the_receiver_was_gone_can_be_sent_again(admin, hook, receiver):
    receiver.replies(410)
    notify(3)
    outbox.run_due()
    assert expect(200, admin.get(hook["path"])).items() >= {"gone": True, "failed": 3}.items()
    expect(409, admin.post(f"{hook['path']}/retry"))
    call_command("verify")

    receiver.replies(200)
    admin.pages.post(f"{hook['path']}/on/")
    first = log(admin, hook)["results"][-1]
    admin.pages.post(f"{hook['path']}/retry/{first['id']}/")
    outbox.run_due()
    assert [heard.headers["webhook-id"] for heard in receiver.heard] == [first["message_id"]] * 2
    assert expect(202, admin.post(f"{hook['path']}/retry")) == {"deliveries": 2}
    outbox.run_due()
    assert len(log(admin, hook, status="delivered")["results"]) == 3


def test_a_failed_test_is_not_retried_and_a_good_one_ends_a_rest(admin, hook, receiver):
    receiver.replies(503, {"Retry-After": "3600"})
    assert "Service Unavailable" in admin.pages.post(f"{hook['path']}/test/", follow=True).text
    notify()
    outbox.run_due()
    assert len(receiver.heard) == 1
    receiver.replies(200)
    admin.post(f"{hook['path']}/test")
    outbox.run_due()
    statuses = [each["status"] for each in log(admin, hook)["results"]]
    assert statuses == ["delivered", "delivered", "failed"]


@pytest.mark.parametrize(("deed", "left"), [("off", ["failed"]), ("remove", [])])
def test_a_webhook_that_is_off_or_removed_is_sent_nothing(admin, hook, receiver, deed, left):
    notify()
    admin.pages.post(f"{hook['path']}/{deed}/")
    notify()
    outbox.run_due()
    assert receiver.heard == []
    assert list(Delivery.objects.values_list("status", flat=True)) == left


def test_each_change_is_in_the_ledger_without_secrets(admin, hook):
    seed = Webhook.objects.get().seed
    patch(admin, hook, enabled=False)
    admin.post(f"{hook['path']}/secret")
    assert admin.api.delete(f"/api/v1{hook['path']}").status_code == 204
    expect(404, admin.get(hook["path"]))
    expect(404, admin.post(f"{hook['path']}/secret"))
    recorded = [str(each.settings) for each in Snapshot.objects.filter(model="Webhook")]
    assert len(set(recorded)) == 4
    assert not re.search(f"whsec_|key=private|{seed}", " ".join(recorded))
    call_command("verify")


@pytest.mark.parametrize("column", ["url", "seed", "old_seed", "assistant_id", "is_removed"])
def test_verify_finds_a_webhook_that_was_altered(hook, column):
    Webhook.objects.update(**{column: "1"})
    with pytest.raises(CommandError, match=f"Webhook {hook['id']} has settings"):
        call_command("verify")


def test_the_log_names_each_kind_of_notice(admin, hook):
    kinds = ("releasable", "held", "rejected", "replaced")
    announce([Notice(f"answer.{kind}", timezone.now(), 1, {"id": "a1"}) for kind in kinds])
    page = admin.pages.get(f"{hook['path']}/").text
    for words in (
        "May be released",
        "No longer releasable",
        "Rejected",
        "Replaced by a correction",
    ):
        assert page.count(words) == 1, words


def test_the_log_is_paged_and_costs_the_same_however_long(admin, hook):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert "&lt;b&gt;helpdesk" in admin.pages.get(f"{hook['path']}/").text
            admin.pages.get("/webhooks/")
            log(admin, hook)
        return len(captured)

    notify()
    few = queries()
    notify(59)
    admin.post("/webhooks", {"url": hook["url"]})
    assert queries() == few
    rest = log(admin, hook, cursor=log(admin, hook)["next_cursor"])
    assert (len(rest["results"]), rest["next_cursor"]) == (10, None)
    for query in ({"cursor": "x"}, {"status": "lost"}, {"state": "failed"}):
        expect(422, admin.get(f"{hook['path']}/deliveries", **query))


def test_only_an_admin_sees_or_changes_webhooks(hook, receiver, helpdesk):
    other = workspace.person("other", "lead", "auditor")
    notify()
    path, body = hook["path"], {"url": receiver.url}
    deeds = ["on", "off", "secret", "remove", "test", "retry", f"retry/{Delivery.objects.get().pk}"]
    replies = [other.pages.post(f"{path}/{deed}/") for deed in deeds]
    for page in ("/webhooks/", f"{path}/"):
        replies += [other.pages.get(page), other.pages.post(page, body)]
    for caller in (other, helpdesk):
        replies += [caller.get(each) for each in ("/webhooks", path, f"{path}/deliveries")]
        replies += [caller.post(f"{path}/{deed}") for deed in ("secret", "test", "retry")]
        replies += [caller.post("/webhooks", body), patch(caller, hook, enabled=False)]
        replies += [caller.api.delete(f"/api/v1{path}")]
    assert {reply.status_code for reply in replies} == {403}
    assert (receiver.heard, Snapshot.objects.filter(model="Webhook").count()) == ([], 1)


@pytest.mark.django_db(transaction=True)
def test_a_delivery_outlives_a_server_that_is_killed_while_sending(
    hook, receiver, tmp_path, settings
):
    claimdesk = Installation.on_test_database(
        tmp_path,
        CLAIMDESK_WEBHOOK_PRIVATE_HOSTS="127.0.0.1",
        CLAIMDESK_SECRET_KEY=settings.SECRET_KEY,
    )
    receiver.hangs()
    notify()
    with claimdesk.serving() as server:
        wait_until(lambda: receiver.heard)
        server.process.kill()
    assert Job.objects.get(name__contains=".webhooks.").is_running
    receiver.replies(200)
    Webhook.objects.update(taken_until=timezone.now())  # As it is a minute later.
    with claimdesk.serving():
        wait_until(lambda: Delivery.objects.get().status == "delivered")
    first, second = receiver.heard
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    assert second.verified(hook["secret"])["type"] == "answer.held"
