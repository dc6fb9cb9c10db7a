import json
import logging
import threading
import warnings
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families
from pydantic import BaseModel

from reviewer.jobs.models import Job, Pulse
from reviewer.refusals import Conflict
from reviewer.review.models import Slot
from reviewer.site import schema
from reviewer.site.monitoring import logs, metrics, readiness
from tests import workspace

TOKEN = "a-token-for-prometheus"


@pytest.fixture(autouse=True)
def _look_afresh():
    metrics._queue.cache_clear()
    readiness._storage_takes_files.cache_clear()


def scrape():
    reply = Client().get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    found = {}
    for family in text_string_to_metric_families(reply.text):
        for sample in family.samples:
            labels = [value for name, value in sample.labels.items() if name != "server"]
            found[sample.name.removeprefix("claimdesk_"), *labels] = sample.value
    return found


def down(client):
    reply = client.get("/readyz", headers={"Host": "10.1.2.3:8000"})
    parts = reply.json()["parts"]
    return reply.status_code, reply.json()["status"], [x for x in parts if not parts[x]]


def test_metrics_are_off_without_a_token_and_take_no_other(client, settings, lead):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    for given in ("", "Bearer ", f"Basic {TOKEN}", f"Bearer {TOKEN}é", f"Bearer {lead.token}"):
        assert lead.pages.get("/metrics", headers={"Authorization": given}).status_code == 401


def test_metrics_count_requests_reviews_and_jobs(settings, helpdesk, django_assert_num_queries):
    settings.METRICS_TOKEN = TOKEN
    before = scrape()
    assert before["queue_oldest_seconds",] == before["up", "worker"] == 0
    rules = (workspace.FARE_RULE, workspace.RECEIPT_RULE)
    body = {"question": "Why?", "claims": [workspace.claim(x, workspace.quoting(x)) for x in rules]}
    workspace.expect(201, helpdesk.post("/answers", body))
    helpdesk.api.generic("BREW", "/any/address")

    now, hour = timezone.now(), timedelta(hours=1)
    Slot.objects.filter(pk=Slot.objects.first().pk).update(turn=now - hour)
    Job.objects.all().delete()
    for fields in (
        {"due_at": now - hour},
        {"due_at": now},
        {"due_at": now + hour},  # Not yet due, which is no one's concern.
        {"due_at": now + hour, "is_running": True},
        {"due_at": now + hour, "error": "KeyError"},
        {"due_at": None, "created_at": now - 2 * hour},
    ):
        Job.objects.create(name="any", arguments={}, **fields)
    Pulse.objects.create(part="worker", seen_at=now)
    metrics._queue.cache_clear()
    found = scrape()

    for key in (("POST", "/api/v1/answers", "201"), ("other", "none", "404")):
        assert found["requests_total", *key] == before.get(("requests_total", *key), 0) + 1
    assert (found["queue_reviews", "new"], found["queue_reviews", "changed"]) == (2, 0)
    assert found["queue_overdue_reviews",] == found["up", "worker"] == 1
    assert [found["jobs", x] for x in ("waiting", "running", "retrying", "failed")] == [2, 1, 1, 1]
    assert found["jobs_oldest_seconds", "waiting"] == pytest.approx(3600, abs=60)
    assert found["jobs_oldest_seconds", "failed"] == pytest.approx(7200, abs=60)
    assert found["last_seen_seconds", "worker"] < 60
    with django_assert_num_queries(10):  # None of them reads the queue again.
        scrape()


def test_readiness_names_the_part_that_is_down(client, db, settings, tmp_path):
    (tmp_path / "file").touch()
    settings.MEDIA_ROOT = tmp_path / "file" / "not a folder"
    assert down(client) == (503, "unready", ["storage", "worker"])
    settings.MEDIA_ROOT = tmp_path / "files"
    assert down(client) == (200, "degraded", ["worker"])
    assert not list(settings.MEDIA_ROOT.iterdir())
    Pulse.objects.create(part="worker", seen_at=timezone.now())
    assert down(client) == (200, "ready", [])

    recorder = MigrationRecorder(connection)
    recorder.record_unapplied("review", "0001_initial")
    assert down(client) == (503, "unready", ["migrations"])
    recorder.record_applied("review", "0001_initial")
    recorder.record_applied("socialaccount", "0001_initial")  # Single sign-on was turned off.
    assert down(client)[0] == 200
    recorder.record_applied("review", "0999_from_a_later_version")
    assert down(client) == (503, "unready", ["migrations"])
    with pytest.raises(Conflict, match=r"newer Claimdesk.*review\.0999"):
        schema.is_current()


class Count(BaseModel):
    number: int


def fail_to_validate(text):
    try:
        Count(number=text)
    except ValueError as cause:
        raise FileNotFoundError(2, text, text) from cause


@pytest.mark.parametrize("formatter", [logs.JsonFormatter(), logs.TextFormatter()])
def test_no_library_gets_text_into_the_log(formatter, caplog, monkeypatch):
    secret = "MARKED"
    try:
        fail_to_validate(secret)
    except OSError:
        logging.getLogger("waitress").exception(f"Exception while serving /account/link/{secret}/")
    logging.getLogger("pypdfium2").warning("Cannot read %r on page %5d", secret, 3)
    logging.getLogger("celery.app.trace").error("Task raised %(exc)s", {"exc": secret})
    logging.getLogger("celery.redirected").warning(secret)
    logging.getLogger("reviewer_lookalike").warning(secret)
    logging.getLogger("reviewer.jobs").error("Job %s failed", 7)

    monkeypatch.setattr(threading, "excepthook", threading.excepthook)  # To have it put back.
    with warnings.catch_warnings(action="always"):
        logs.catch_strays()
        warnings.warn(f"Unexpected value {secret}", stacklevel=1)
        logging.captureWarnings(False)
    thread = threading.Thread(target=fail_to_validate, args=[secret])
    thread.start()
    thread.join()

    # Only now: pytest could not pass it between its own processes.
    next(x for x in caplog.records if x.name == "reviewer.jobs").msg += " \udc80"
    entries = [formatter.format(record) for record in caplog.records]
    log = "\n".join(entries)
    assert len(entries) == 8 and secret not in log
    for kept in (
        "FileNotFoundError: No such file or directory",
        "ValidationError",
        f"test_monitoring.py:{fail_to_validate.__code__.co_firstlineno + 2} fail_to_validate",
        "Cannot read … on page …",
        "Job 7 failed",
        "UserWarning",
        "A thread failed",
    ):
        assert kept in log
    if isinstance(formatter, logs.JsonFormatter):
        assert {json.loads(line)["level"] for line in log.splitlines()} == {"warning", "error"}
