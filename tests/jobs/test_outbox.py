import time
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from reviewer.jobs import outbox, periodic
from reviewer.jobs.models import Job
from reviewer.site.monitoring.logs import JsonFormatter, TextFormatter
from tests.jobs import work

pytestmark = pytest.mark.django_db


def keep_failing(wait):
    job = outbox.enqueue(work.fail)
    for _ in range(outbox.MOST_FAILURES + 2):
        outbox.run_due()
        wait()
    return Job.objects.get(pk=job.pk)


def kill_the_worker_during(job):
    with pytest.raises(SystemExit):
        outbox.run(job.pk)


def test_a_job_delivered_twice_runs_once():
    job = outbox.enqueue(work.note, word="once")
    outbox.run(job.pk)
    outbox.run(job.pk)
    assert work.done == ["once"]
    assert not Job.objects.exists()


def test_a_job_is_rolled_back_with_its_cause(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as announcements, transaction.atomic():
        outbox.enqueue(work.note, word="never")
        transaction.set_rollback(True)
    outbox.run_due()
    assert (work.done, announcements) == ([], [])


def test_a_failing_job_does_not_hold_up_the_next():
    outbox.enqueue(work.fail)
    outbox.enqueue(work.note, word="next")
    outbox.run_due()
    assert work.done == ["next"]


def test_a_failed_job_is_tried_again_later_and_not_at_once(wait, monkeypatch):
    outbox.enqueue(work.fail)
    outbox.run_due()
    monkeypatch.setattr(work, "fail", lambda: work.note(word="mended"))
    outbox.run_due()
    assert work.done == []
    wait(timedelta(minutes=1))
    outbox.run_due()
    assert work.done == ["mended"]


def test_a_job_that_keeps_failing_is_given_up_on_but_kept(wait):
    job = keep_failing(wait)
    outbox.resume()
    assert job.attempts == outbox.MOST_FAILURES
    assert outbox.due_job_ids() == []


def test_a_failure_is_recorded_and_logged_without_its_text(caplog):
    outbox.enqueue(work.fail)
    outbox.run_due()
    assert Job.objects.get().error == "ValueError"
    (record,) = caplog.records
    for formatter in (JsonFormatter(), TextFormatter()):
        logged = formatter.format(record)
        assert "ValueError" in logged
        assert "tests/jobs/work.py" in logged
        assert "confidential" not in logged


def test_a_job_whose_worker_died_is_due_again_when_its_time_is_up(wait):
    job = outbox.enqueue(work.die)
    kill_the_worker_during(job)
    assert outbox.due_job_ids() == []
    wait(outbox.TIME_TO_FINISH)
    assert outbox.due_job_ids() == [job.pk]


def test_a_long_job_is_not_offered_again_while_it_runs(transactional_db, monkeypatch):
    monkeypatch.setattr(outbox, "TIME_TO_FINISH", timedelta(seconds=1))
    outbox.run(outbox.enqueue(work.outlast_its_time).pk)
    assert work.done == [[]]


def test_a_long_job_inside_a_transaction_does_not_wait_for_its_own_lock(monkeypatch):
    monkeypatch.setattr(outbox, "TIME_TO_FINISH", timedelta(seconds=0.1))
    began = time.monotonic()
    assert outbox.run(outbox.enqueue(work.outlast_its_time).pk)
    assert time.monotonic() - began < 30  # SQLite would give up after a minute.


def test_a_runner_that_starts_takes_up_an_interrupted_job_at_once():
    job = outbox.enqueue(work.die)
    kill_the_worker_during(job)
    outbox.resume()
    assert outbox.due_job_ids() == [job.pk]


def test_a_runner_that_starts_leaves_schedules_and_backoff_alone():
    outbox.enqueue_at(timezone.now() + timedelta(days=90), work.note, word="spring")
    outbox.enqueue(work.fail)
    outbox.run_due()
    outbox.resume()
    assert (Job.objects.count(), outbox.due_job_ids()) == (2, [])


def test_no_runner_starts_a_job_before_its_time(wait, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as announcements:
        outbox.enqueue_at(timezone.now() + timedelta(days=90), work.note, word="spring")
    wait(timedelta(days=89))
    outbox.run_due()
    outbox.run_next(outbox.ALL_JOBS)
    assert (work.done, announcements) == ([], [])
    wait(timedelta(days=1))
    outbox.run_next(outbox.ALL_JOBS)
    assert work.done == ["spring"]


@pytest.mark.parametrize(
    ("days", "word", "jobs"), [(2, "same", 1), (3, "same", 1), (1, "same", 2), (2, "other", 2)]
)
def test_only_an_identical_job_that_is_due_no_later_stands_in(days, word, jobs):
    now = timezone.now()
    outbox.enqueue_at(now + timedelta(days=2), work.note, word="same")
    outbox.enqueue_at(now + timedelta(days=days), work.note, word=word)
    assert Job.objects.count() == jobs


def test_a_job_that_has_started_does_not_stand_in():
    started = outbox.enqueue(work.die)
    kill_the_worker_during(started)
    assert outbox.enqueue_at(timezone.now() + timedelta(days=1), work.die) != started


def test_a_job_that_keeps_killing_its_worker_is_given_up_on(wait):
    job = outbox.enqueue(work.die)
    for interruptions in range(outbox.MOST_INTERRUPTIONS):
        if interruptions > outbox.BLAMELESS_INTERRUPTIONS:
            assert not outbox.run(job.pk)  # It is made to wait first.
            wait()
        kill_the_worker_during(job)
        wait()
    outbox.run_due()
    job.refresh_from_db()
    assert job.due_at is None
    assert job.error == outbox.WORKER_STOPPED


def test_interruptions_are_not_held_against_a_job(wait, monkeypatch):
    job = outbox.enqueue(work.die)
    for _ in range(outbox.BLAMELESS_INTERRUPTIONS):
        kill_the_worker_during(job)
        wait(outbox.TIME_TO_FINISH)
    monkeypatch.setattr(work, "die", work.fail)
    assert outbox.run(job.pk)
    job.refresh_from_db()
    assert (job.failures, job.due_at) == (1, timezone.now() + timedelta(seconds=4))


def test_a_job_waits_out_a_full_disk_however_long_it_lasts(wait):
    outbox.enqueue(work.find_no_room)
    for _ in range(2 * outbox.MOST_INTERRUPTIONS):
        assert outbox.run_next(outbox.ALL_JOBS)
        wait(outbox.WAIT_OUT_OUTAGE)
    assert Job.objects.get().error == "DiskFull"


def test_a_kind_of_job_that_nobody_is_running_goes_before_a_backlog():
    kill_the_worker_during(outbox.enqueue(work.die))
    outbox.enqueue(work.die)
    outbox.enqueue(work.note, word="first")
    assert outbox.run_next(outbox.ALL_JOBS)
    assert work.done == ["first"]


def test_periodic_work_runs_once_in_each_interval_however_often_it_is_asked(settings, wait):
    settings.PERIODIC_JOBS = {"tests.jobs.work.tick": 3600}
    for minutes, ticks in [(0, 1), (59, 1), (1, 2), (600, 3)]:
        wait(timedelta(minutes=minutes))
        for _ in range(2):
            periodic.start_due()
            outbox.run_due()
        assert len(work.done) == ticks


def test_periodic_work_does_not_pile_up_and_is_never_given_up_for_good(settings, wait):
    settings.PERIODIC_JOBS = {"tests.jobs.work.fail": 60}
    job = keep_failing(wait)
    for _ in range(3):
        periodic.start_due()
        wait()
    assert outbox.due_job_ids() == [job.pk]
