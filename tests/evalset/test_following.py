"""The tables that follow the ledger, and the writers around them."""

from contextlib import suppress
from copy import copy
from threading import Event

import pytest

from evalset import amending, marking
from evalset.catalogue import rows, updating
from evalset.catalogue.models import Listing
from evalset.models import Amendment, Mark
from reviewer.accounts.actors import OPERATOR
from reviewer.answers.models import Answer
from reviewer.jobs import outbox
from reviewer.retention.answers import purge_answer
from reviewer.review.regrouping import regroup_document
from reviewer.telemetry import api, following
from reviewer.telemetry.models import Unobserved
from spans import bulk
from spans.facts import new_id
from tests.answers.helpers import at_once, first
from tests.workspace import claim, expect


def test_the_catalogue_commits_a_backlog_in_batches(helpdesk, lead, monkeypatch, settings):
    for _ in range(3):
        lead.reject(first(helpdesk.submit()))
    recatalogue = updating.recatalogue

    def only_two(ids):
        if Listing.objects.count() == 2:
            raise InterruptedError
        recatalogue(ids)

    with monkeypatch.context() as patch, suppress(InterruptedError):
        patch.setattr(updating, "BATCH", 1)
        patch.setattr(updating, "recatalogue", only_two)
        updating.catch_up()
    assert Listing.objects.count() == 2
    assert expect(200, lead.get("/cases/counts"))["cases"] == 3
    job = outbox.name_of(updating.catch_up)
    assert job in settings.PERIODIC_JOBS.keys() & settings.UNHURRIED_JOBS


def test_a_reader_follows_a_regrouping_only_as_far_as_its_patience(helpdesk, lead, monkeypatch):
    for _ in range(2):
        helpdesk.submit()
    assert expect(200, lead.get("/telemetry"))["answers"] == 2
    regroup_document(actor=OPERATOR, key="travel", groups=["hr"])
    monkeypatch.setattr(following, "BATCH", 1)
    monkeypatch.setattr(api, "PATIENCE", 0)
    assert [lead.get("/telemetry").status_code for _ in range(2)] == [503, 503]
    assert expect(200, lead.get("/telemetry"))["answers"] == 0


def test_a_long_line_of_corrections_is_followed_to_its_end(helpdesk):
    line = [Answer.objects.get(pk=helpdesk.submit()["id"])]
    for _ in range(40):
        line.append(copy(line[-1]))
        line[-1].id, line[-1].corrects_id = new_id(), line[-2].id
    bulk.insert(line[1:])
    Unobserved.objects.create(answer_id=line[0].id)
    following._mark_corrections()
    assert Unobserved.objects.count() == len(line)


@pytest.mark.parametrize(("module", "lock"), [(amending, "lock_claim"), (marking, "_lock_answers")])
def test_nothing_is_written_on_a_case_that_was_purged_while_its_lock_was_awaited(
    helpdesk, lead, monkeypatch, module, lock
):
    answer = helpdesk.submit(claim())
    case = lead.reject(first(answer))["id"]
    amendment = {"seen": expect(200, lead.get(f"/cases/{case}"))["seen"], "correction": "Only so."}
    take = getattr(module, lock)

    def after_a_purge(*arguments):
        purge_answer(actor=OPERATOR, answer_id=answer["id"], reason="Request 41.")
        return take(*arguments)

    monkeypatch.setattr(module, lock, after_a_purge)
    if module is amending:
        expect(404, lead.post(f"/cases/{case}/amendments", amendment))
    else:
        expect(404, lead.post("/cases/tags", {"cases": [case], "add": ["late"]}))
    assert not (Amendment.objects.exists() or Mark.objects.exists())


@pytest.mark.django_db(transaction=True)
def test_the_catalogue_writes_nothing_back_after_a_purge(helpdesk, lead, monkeypatch):
    answer = helpdesk.submit()
    lead.reject(first(answer))
    load_marks, has_read, is_purged = rows.load_marks, Event(), Event()

    def slowly(ids):
        has_read.set()
        is_purged.wait(1)  # In vain, since the purge waits for the batch.
        return load_marks(ids)

    def purge():
        has_read.wait(30)
        purge_answer(actor=OPERATOR, answer_id=answer["id"], reason="Request 41.")
        is_purged.set()

    monkeypatch.setattr(rows, "load_marks", slowly)
    at_once(updating.catch_up, purge)
    assert not Listing.objects.exists()
