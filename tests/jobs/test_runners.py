import os
import shutil
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from celery import Celery
from django.db import InterfaceError, connection, transaction
from django.test import Client
from django.utils import timezone
from redis import Redis

from reviewer.jobs import embedded, outbox, pulses, tasks
from reviewer.jobs.models import Job
from reviewer.review import assessing
from reviewer.review.auditing import verifying
from reviewer.site.demo import SAMPLE
from spans.models import Version
from tests import servers, workspace
from tests.faults.crashes.machine import children_of
from tests.jobs import work
from tests.needs import need
from tests.servers import wait_until
from tests.site.installation import Installation

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def embedded_worker():
    worker = embedded.EmbeddedWorker()
    worker.start()
    try:
        yield
    finally:
        worker.stop()


def test_the_embedded_runner_does_earlier_jobs_and_wakes_for_new_ones(monkeypatch):
    monkeypatch.setattr(embedded, "SWEEP_SECONDS", 3600)
    outbox.enqueue(work.note, word="earlier")
    with embedded_worker():
        wait_until(lambda: not Job.objects.exists())
        outbox.enqueue(work.note, word="new")
        wait_until(lambda: not Job.objects.exists())
    assert work.done == ["earlier", "new"]


def test_verifying_and_checking_hold_up_neither_each_other_nor_the_rest(monkeypatch):
    all_three = threading.Barrier(3, timeout=20)
    for module, name in ((verifying, "run_verification"), (assessing, "assess_answers")):
        outbox.enqueue(getattr(module, name))
        monkeypatch.setattr(module, name, all_three.wait)
    outbox.enqueue(work.note, word="meanwhile")
    with embedded_worker():
        wait_until(lambda: work.done)
        all_three.wait()
    assert work.done == ["meanwhile"]


def test_the_embedded_runner_outlives_a_lost_connection(monkeypatch):
    run_due = outbox.run_due

    def fail_once(jobs):
        monkeypatch.setattr(outbox, "run_due", run_due)
        raise InterfaceError("connection already closed")

    monkeypatch.setattr(outbox, "run_due", fail_once)
    monkeypatch.setattr(embedded, "SENDERS", 0)
    monkeypatch.setattr(embedded, "SWEEP_SECONDS", 0.01)
    outbox.enqueue(work.note, word="still")
    with embedded_worker():
        wait_until(lambda: work.done)
    assert work.done == ["still"]


def test_runners_that_race_do_each_job_once():
    words = [f"{number:02}" for number in range(20)]
    for word in words:
        outbox.enqueue(work.note, word=word)

    def runner(_):
        outbox.run_due()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(runner, range(4)))
    assert sorted(work.done) == words


def test_the_embedded_runner_starts_periodic_work_and_says_that_it_runs(settings, monkeypatch):
    monkeypatch.setattr(pulses, "_next_at", {})
    settings.PERIODIC_JOBS = {"tests.jobs.work.tick": 3600}
    with embedded_worker():
        wait_until(lambda: work.done)
    assert (work.done, pulses.running()) == (["tick"], {"worker": True})


def test_unhurried_work_rests_only_after_a_request_and_never_in_a_transaction(monkeypatch):
    rests = []
    monkeypatch.setattr(time, "sleep", rests.append)
    with connection.execute_wrapper(embedded.GivingWay()):
        Job.objects.count()
        with transaction.atomic():
            Client().get("/healthz")
            Job.objects.count()
        assert rests == []
        Job.objects.count()
        Job.objects.count()
    assert len(rests) == 1


def test_a_backlog_neither_fills_redis_nor_holds_up_urgent_work():
    need(shutil.which("redis-server"), "redis-server is not installed")
    backlog = [outbox.enqueue(assessing.assess_answers).pk for _ in range(2 * tasks.MOST_MESSAGES)]
    outbox.enqueue(work.note, word="urgent")
    with servers.redis() as url, Celery(broker=url), Redis.from_url(url) as redis:
        for _ in range(5):
            tasks.sweep()
        assert redis.llen("unhurried") == tasks.MOST_MESSAGES
        assert redis.llen("urgent")
        tasks.run_next("urgent")
    assert (work.done, outbox.due_job_ids()) == (["urgent"], backlog)


def test_celery_delivers_every_job_although_redis_comes_and_goes(tmp_path, lead):
    need(shutil.which("redis-server"), "redis-server is not installed")
    port = servers.free_port()
    claimdesk = Installation.on_test_database(tmp_path, REDIS_URL=f"redis://127.0.0.1:{port}/0")
    pdf = workspace.document(
        "pdf", (SAMPLE / "travel.pdf").read_bytes(), suffix=".pdf", indexed=False
    )
    Job.objects.update(attempts=1, is_running=True, due_at=timezone.now())  # Its worker died.

    with claimdesk.serving() as server:
        with socket.create_server(("127.0.0.1", port)):
            assert server.upload(lead.token, "stuck", "Redis says nothing.").status == 202
        assert server.upload(lead.token, "down", "Redis is down.").status == 202
        assert not server.has_read(lead.token, "down")

        with claimdesk.start("worker", stdout=subprocess.DEVNULL, stderr=None) as worker:
            with servers.redis(port):
                wait_until(lambda: not Job.objects.exists(), 60)
            queues = [os.getpriority(os.PRIO_PROCESS, pid) for pid in children_of(worker.pid)]
            assert sorted(queues) == [min(os.nice(0) + more, 19) for more in (4, 8)]
            assert server.upload(lead.token, "gone", "Redis has gone.").status == 202
            with servers.redis(port):
                assert server.upload(lead.token, "back", "Redis is back.").status == 202
                wait_until(lambda: not Job.objects.exists(), 60)

    assert [version.status for version in Version.objects.all()] == ["ready"] * 5
    assert pdf.spans.exists()
    assert "Jobs wait for Redis" in server.log.read_text()
    assert "Traceback" not in server.log.read_text()
