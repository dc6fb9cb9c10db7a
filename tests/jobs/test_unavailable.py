"""An outage at each query of a request in turn. The crash tests do the same with real ones."""

import errno
from contextlib import contextmanager
from itertools import count
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.db.backends.utils import CursorWrapper

from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.jobs.outages import outage_behind
from reviewer.review.models import Decision
from spans.files import StorageUnavailable, StoredFile
from tests import workspace

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def failing_from(number, error=None):
    queries, execute = count(), CursorWrapper._execute

    def run(*query):
        if next(queries) >= number:
            raise error or OperationalError("the connection is lost")
        return execute(*query)

    with mock.patch.object(CursorWrapper, "_execute", run):
        yield


def test_nothing_was_saved_is_said_only_when_it_is_so(helpdesk, reviewer):
    (claim,) = helpdesk.submit()["claims"]
    form = {"verdict": "accept", "seen": reviewer.lease(claim)["seen"]}
    reviewer.pages.raise_request_exception = False
    told = set()
    for number in count():
        with failing_from(number):
            reply = reviewer.pages.post(
                f"/review/claims/{claim['id']}/decide/", form, headers={"HX-Request": "true"}
            )
        assert reply.status_code == 503
        told.add((reply.text, Decision.objects.exists()))
        if Decision.objects.exists():
            break
    assert told == {
        ("The database is unavailable, so nothing was saved. Send it again shortly.", False),
        (
            "The database is unavailable, so this could not be confirmed. Send it again shortly.",
            True,
        ),
    }


def test_pages_and_the_api_name_the_cause_and_a_form_keeps_its_typing():
    admin = workspace.person("admin", "admin")
    admin.pages.raise_request_exception = admin.api.raise_request_exception = False
    with failing_from(0, OSError(errno.ENOSPC, "No space left on device")):
        problem = admin.post("/jobs/retry")
        page = admin.pages.get("/jobs/")
        form = admin.pages.post("/webhooks/", {"url": '"><b>typed'})
        sign_in = admin.pages.post("/account/sign-in/", {"login": "a", "password": "hunter2"})
    for reply in (problem, page, form, sign_in):
        assert (reply.status_code, reply["Retry-After"]) == (503, "5")
        assert "disk is full" in reply.text
    assert "nothing was saved" in problem.json()["detail"]
    assert 'name="url" value="&quot;&gt;&lt;b&gt;typed"' in form.text
    assert "hunter2" not in sign_in.text


def test_a_bucket_that_is_away_gives_503_and_is_not_held_against_a_job():
    member = workspace.person("member", "librarian", "admin")
    member.api.raise_request_exception = False

    def upload():
        return member.api.post("/api/v1/uploads", {"file": SimpleUploadedFile("a.md", b"A rule.")})

    assert upload().status_code == 202
    away = mock.Mock(side_effect=StorageUnavailable("The bucket cannot be reached."))
    with mock.patch.multiple(StoredFile, write=away, open=away):
        reply = upload()
        outbox.run_due()
    assert reply.status_code == 503
    assert "file storage is unavailable, so nothing was saved" in reply.json()["detail"]
    assert Job.objects.get(name__endswith="read_staged").failures == 0
    assert "file storage was unavailable" in member.pages.get("/jobs/").text


@pytest.mark.parametrize("mistake", ["SELECT 1 FROM nowhere", "SELEKT"])
def test_a_mistake_in_a_query_is_no_outage(mistake):
    with pytest.raises(Exception, match=r"nowhere|SELEKT") as raised, connection.cursor() as cursor:
        cursor.execute(mistake)
    assert outage_behind(raised.value) is None
