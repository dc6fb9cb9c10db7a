"""What happens while a document is being purged brings nothing of it back, and loses nothing."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import StringIO
from threading import Event

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.library.lifecycle import set_withdrawn
from reviewer.retention import tidying
from reviewer.retention.documents import finish_document, purge_document
from spans import originals, pages
from tests import workspace
from tests.retention.world import MARK, columns_holding
from tests.workspace import claim

RULE = f"Permits for the {MARK} garage cost $40 a month, and are renewed every January by post."


@pytest.fixture
def purged(db):
    """A version whose purge is on record, and whose jobs have yet to run."""
    version = workspace.document("parking", RULE)
    set_withdrawn(actor=OPERATOR, key="parking", withdrawn=True)
    purge_document(actor=OPERATOR, key="parking", reason="Request 41.")
    return version


def test_a_passage_sent_meanwhile_is_not_matched_to_it(helpdesk, purged):
    answer = helpdesk.submit(
        claim("Permits are $40.", {"source": "1"}),
        sources=[{"id": "1", "text": RULE}],
        answered_at="2020-01-01T00:00:00Z",
    )
    assert answer["claims"][0]["citations"][0]["document"] is None


def test_a_page_that_is_drawn_meanwhile_is_not_kept(purged, monkeypatch, tmp_path):
    def render_slowly(data, page):
        outbox.run_due()
        return b"A picture."

    monkeypatch.setattr(pages, "render_page", render_slowly)
    pages.picture_of(purged, 1)
    assert not list(tmp_path.rglob("*.jpg"))


@pytest.mark.django_db(transaction=True)
def test_the_same_file_uploaded_meanwhile_under_another_key_is_kept(purged):
    finished = Event()

    def remove():
        try:
            tidying.remove_original(digest=purged.sha256)
        finally:
            finished.set()
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            workspace.document("garage", RULE, indexed=False)
            removal = pool.submit(remove)
            finished.wait(0.3)
        removal.result()
    assert originals.is_intact(purged.sha256)


def test_the_command_waits_for_a_job_that_a_worker_took(purged, monkeypatch):
    left = []
    monkeypatch.setattr(tidying, "rewrite_database", lambda: left.append(columns_holding(MARK)))
    taken = Job.objects.filter(name=outbox.name_of(finish_document))
    taken.update(is_running=True, attempts=1, due_at=timezone.now() + timedelta(hours=1))
    # That worker dies, and so the job falls due.
    monkeypatch.setattr("time.sleep", lambda seconds: taken.update(due_at=timezone.now()))
    call_command("purge", "--vacuum", stdout=StringIO())
    assert left == [set()]
