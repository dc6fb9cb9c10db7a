from datetime import timedelta

import pytest
from django.utils import timezone

from reviewer.jobs import outbox, pulses
from reviewer.jobs.models import Job, Pulse
from reviewer.library.actions import index_version
from tests import workspace
from tests.workspace import expect

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin():
    return workspace.person("admin", "admin")


def job(minutes=None, **fields):
    due_at = None if minutes is None else timezone.now() + timedelta(minutes=minutes)
    name = outbox.name_of(index_version)
    return Job.objects.create(name=name, arguments={}, due_at=due_at, **fields)


def test_jobs_are_listed_in_plain_words_with_the_failed_first(admin, django_assert_max_num_queries):
    job(5)
    job(-1, is_running=True)
    job(1, is_running=True)
    job(1, error="DiskFull")
    failed = job(error="FileNotFoundError")

    with django_assert_max_num_queries(6):
        listed = expect(200, admin.get("/jobs"))
    states = ["failed", "retrying", "running", "waiting", "scheduled"]
    assert [each["state"] for each in listed["results"]] == states
    assert listed["counts"] == dict.fromkeys(states, 1)
    page = admin.pages.get("/jobs/").text
    for words in ("Read a document", "The disk was full", "Kept failing", "Try all failed"):
        assert words in page
    assert f"share the data folder. The log has it as Job {failed.pk}." in page
    assert "index_version" not in page


def test_one_failed_job_or_all_can_be_started_again(admin):
    first, second, *rest = (job(error="KeyError", attempts=5, failures=5) for _ in range(4))
    job(5)
    admin.pages.post(f"/jobs/{first.pk}/retry/")
    assert expect(202, admin.post("/jobs/retry", {"job": second.pk})) == {"jobs": 1}
    for nothing in (second.pk, 0, 2**63):
        assert expect(202, admin.post("/jobs/retry", {"job": nothing})) == {"jobs": 0}
    assert outbox.due_job_ids() == [first.pk, second.pk]
    assert "2 jobs will be tried again" in admin.pages.post("/jobs/retry/", follow=True).text
    assert set(outbox.due_job_ids()) == {each.pk for each in (first, second, *rest)}
    assert admin.post("/jobs/retry", {"all": True}).status_code == 422


def test_an_admin_is_told_which_part_is_not_running(admin, settings, wait):
    settings.REDIS_URL = "redis://unused"
    for part, warning in [
        ("worker", "No worker is running"),
        ("scheduler", "No scheduler is running"),
        ("redis", "Redis is not answering"),
    ]:
        assert warning in admin.pages.get("/jobs/").text
        Pulse.objects.create(part=part, seen_at=timezone.now())
        assert warning not in admin.pages.get("/jobs/").text
    settings.REDIS_URL = ""
    assert expect(200, admin.get("/jobs"))["running"] == {"worker": True}
    wait(pulses.MISSED_AFTER)
    assert expect(200, admin.get("/jobs"))["running"] == {"worker": False}


def test_only_an_admin_manages_jobs(lead):
    failed = job()
    replies = [
        lead.pages.get("/jobs/"),
        lead.pages.post("/jobs/retry/"),
        lead.pages.post(f"/jobs/{failed.pk}/retry/"),
        lead.get("/jobs"),
        lead.post("/jobs/retry"),
    ]
    assert {reply.status_code for reply in replies} == {403}
    assert outbox.due_job_ids() == []
