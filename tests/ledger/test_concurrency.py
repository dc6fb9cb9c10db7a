from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify
from spans.models import Version
from tests import workspace

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(*tasks):
    def run(task):
        try:
            return task()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(run, tasks))


def test_concurrent_writers_keep_one_chain(travel):
    senders = [workspace.assistant(f"assistant {number}") for number in range(4)]
    before = Event.objects.count()
    at_once(*(lambda sender=sender: [sender.submit() for _ in range(5)] for sender in senders))
    assert verify().number == before + 20


def test_concurrent_uploads_of_a_new_key_are_numbered_in_turn():
    at_once(*(lambda n=n: workspace.document("rules", f"Rule {n}.") for n in range(4)))
    versions = Version.objects.order_by("number")
    assert [(v.number, v.status) for v in versions] == [(n, "ready") for n in (1, 2, 3, 4)]
    assert verify().number == Event.objects.count()


def test_verify_reads_one_moment_and_holds_up_no_writer(sent, helpdesk, reviewer):
    def write_meanwhile(events):
        at_once(helpdesk.submit, lambda: reviewer.decide(sent["claims"][2]))

    before = Event.objects.count()
    assert verify(progress=write_meanwhile).number == before
    assert verify().number == before + 2
