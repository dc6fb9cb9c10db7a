import shutil
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import InterfaceError, connection
from django.utils import timezone

from reviewer.jobs import embedded, outbox
from reviewer.jobs.models import Job
from reviewer.review import assessing
from reviewer.review.auditing import verifying
from reviewer.site.demo import SAMPLE
from spans.models import Version
from tests import servers, workspace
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


def test_celery_delivers_every_job_although_redis_comes_and_goes(tmp_path, lead):
    need(shutil.which("redis-server"), "redis-server is not installed")
    port = servers.free_port()
    claimdesk = Installation.on_test_database(tmp_path, REDIS_URL=f"redis://127.0.0.1:{port}/0")
    pdf = workspace.document(
        "pdf", (SAMPLE / "travel.pdf").read_bytes(), suffix=".pdf", indexed=False
    )
    Job.objects.update(attempts=1, is_running=True, due_at=timezone.now() + outbox.TIME_TO_FINISH)

    with claimdesk.serving() as server:
        with socket.create_server(("127.0.0.1", port)):
            assert server.upload(lead.token, "stuck", "Redis says nothing.").status == 202
        assert server.upload(lead.token, "down", "Redis is down.").status == 202
        assert not server.has_read(lead.token, "down")

        with claimdesk.start("worker", stdout=subprocess.DEVNULL, stderr=None):
            with servers.redis(port):
                wait_until(lambda: not Job.objects.exists(), 60)
            assert server.upload(lead.token, "gone", "Redis has gone.").status == 202
            with servers.redis(port):
                assert server.upload(lead.token, "back", "Redis is back.").status == 202
                wait_until(lambda: not Job.objects.exists(), 60)

    assert [version.status for version in Version.objects.all()] == ["ready"] * 5
    assert pdf.spans.exists()
    assert "Jobs wait for Redis" in server.log.read_text()
    assert "Traceback" not in server.log.read_text()
