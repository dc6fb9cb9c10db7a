"""Revisions through the API: what becomes of an approval, and what others do meanwhile."""

import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from threading import Event, Thread, current_thread

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import Q

from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.jobs.webhooks.delivery import deliver
from reviewer.ledger.verification import verify
from reviewer.library.actions import index_version
from reviewer.review import state
from reviewer.review.models import Checkpoint, Lane, Slot
from reviewer.review.revisions.following import follow_document
from tests import servers, workspace
from tests.answers.helpers import REVISED, at_once, citation_of, first, in_days, later, offered
from tests.benchmarks.invented import Writer
from tests.faults.notices import released_by_notices, subscribe
from tests.jobs.receiver import receiving
from tests.needs import need
from tests.site.installation import Installation
from tests.workspace import FARE_RULE, TRAVEL, claim, expect, quoting

BUT_SENDING = ~Q(name=outbox.name_of(deliver))
REVISED_AGAIN = TRAVEL.replace("$500", "$200")


def upload(librarian, text, key="travel", **fields):
    form = {"key": key, "groups": "everyone", "file": SimpleUploadedFile("a.md", text.encode())}
    return expect(202, librarian.api.post("/api/v1/documents", form | fields))


def publish(librarian, text, key="travel", **fields):
    upload(librarian, text, key, **fields)
    outbox.run_due(BUT_SENDING)


def approve(sender, reviewer, *claims):
    answer = sender.submit(*claims)
    for each in answer["claims"]:
        reviewer.decide(each)
    assert sender.answer(answer)["releasable"]
    return answer


def standing(sender, answer):
    now = sender.answer(answer)
    return now["status"], now["releasable"], citation_of(now)["freshness"]


def test_a_deleted_sentence_is_not_moved_to_its_near_twin(helpdesk, reviewer, lead):
    twin = FARE_RULE.replace("Economy flights", "Economy trains")
    publish(lead, TRAVEL.replace(FARE_RULE, f"{FARE_RULE} {twin}"))
    answer = approve(helpdesk, reviewer)
    publish(lead, TRAVEL.replace(FARE_RULE, twin))
    assert standing(helpdesk, answer) == ("stale", False, "removed")
    assert citation_of(helpdesk.answer(answer))["quote"] == FARE_RULE


@pytest.mark.parametrize("edited", [0, 1])
def test_of_two_copies_only_the_edited_one_goes_stale(helpdesk, reviewer, lead, edited):
    rules, outline = [FARE_RULE] * 2, "# Travel\n\n## Staff\n\n{}\n\n## Visitors\n\n{}\n"
    publish(lead, outline.format(*rules))
    text = expect(200, lead.get("/documents/travel/versions/2"))["text"]
    answers = [
        approve(
            helpdesk, reviewer, claim("So.", quoting(FARE_RULE, start=at, end=at + len(FARE_RULE)))
        )
        for at in (text.index(FARE_RULE), text.rindex(FARE_RULE))
    ]
    rules[edited] = FARE_RULE.replace("$500", "$300")
    publish(lead, outline.format(*rules))
    assert standing(helpdesk, answers[edited]) == ("stale", False, "edited")
    assert standing(helpdesk, answers[1 - edited]) == ("approved", True, "unchanged")


def test_a_distant_edit_leaves_the_approval_standing(helpdesk, reviewer, lead):
    answer = approve(helpdesk, reviewer)
    publish(lead, TRAVEL.replace("30 days", "14 days"))
    assert standing(helpdesk, answer) == ("approved", True, "unchanged")
    assert offered(reviewer) is None


@pytest.mark.parametrize("gap", [" ", "\n\n"], ids=["in its paragraph", "in the next"])
def test_an_exception_added_after_the_passage_makes_it_stale(helpdesk, reviewer, lead, gap):
    answer = approve(helpdesk, reviewer)
    exception = "However, this does not apply to interns."
    publish(lead, TRAVEL.replace("client travel.", f"client travel.{gap}{exception}"))
    assert standing(helpdesk, answer) == ("stale", False, "context_changed")
    assert offered(reviewer, "?lane=changed") == first(answer)["id"]


def test_350_quotes_vanish_from_a_megabyte_off_the_request(helpdesk, lead):
    writer = Writer(seed=1)
    text, sentences = writer.policy(1000)
    assert len(text) > 1_000_000
    publish(lead, text, "long")
    gone = writer.random.sample(sentences, 350)
    claims = [claim("So.", quoting(each, "long")) for each in gone]
    answers = [helpdesk.submit(*claims[at : at + 50]) for at in range(0, 350, 50)]
    outbox.run_due()
    for sentence in gone:
        text = text.replace(sentence, "")

    def freshness():
        claims = (each for answer in answers for each in helpdesk.answer(answer)["claims"])
        return {each["citations"][0]["freshness"] for each in claims}

    assert upload(lead, text, "long")["status"] == "processing"
    assert freshness() == {"checking"}
    began = time.process_time()
    outbox.run_due()
    assert time.process_time() - began < 30
    assert freshness() == {"removed"}
    assert Slot.objects.filter(lane=Lane.CHANGED).count() == 350


# Races


@pytest.fixture
def secret(transactional_db, receiver):
    yield subscribe(receiver)
    verify()


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_PRIVATE_HOSTS = ["127.0.0.1"]
    with receiving() as receiver:
        yield receiver


def race(sender, revise, *others):
    """Once `revise` returns, a poller must find nothing releasable, while the jobs run or after."""
    revised, finished, poller = Event(), [], workspace.Sender(sender.actor)

    def revise_and_follow():
        try:
            revise()
        finally:
            revised.set()
        outbox.run_due(BUT_SENDING)

    def noting_the_end(call):
        try:
            return call()
        finally:
            finished.append(call)

    def poll():
        revised.wait()
        while True:
            is_last = len(finished) > len(others)
            answers = expect(200, poller.get("/answers"))["results"]
            assert not [each for each in answers if each["releasable"] and is_old(each)]
            if is_last:
                return

    calls = (partial(noting_the_end, call) for call in (revise_and_follow, *others))
    return at_once(poll, *calls)[2:]


def is_old(answer):
    cited = (citation for each in answer["claims"] for citation in each["citations"])
    return any(citation["version"] != citation["version_in_force"] for citation in cited)


def assert_each_is_requeued_once(sender, count):
    outbox.run_due(BUT_SENDING)
    assert not Job.objects.exclude(error="")  # As a deadlock would leave one.
    answers = expect(200, sender.get("/answers"))["results"]
    stale = [each["id"] for x in answers if x["status"] != "blocked" for each in x["claims"]]
    queued = [(str(pk), lane) for pk, lane in Slot.objects.values_list("claim", "lane")]
    assert sorted(queued) == [(pk, Lane.CHANGED) for pk in sorted(stale)]
    assert len(stale) == count
    assert not any(each["releasable"] for each in answers)
    assert not released_by_notices()


@contextmanager
def overtaken_by(revise):
    """The next action stalls between reading the library and saving, while `revise` runs.

    SQLite has one writer at a time, so there the revision waits instead.
    """
    action, stalled = current_thread(), []
    thread = Thread(target=at_once, args=[revise])

    def stall(*arguments):
        if current_thread() is action and not stalled:
            stalled.append(True)
            thread.start()
            thread.join(1 if connection.vendor == "postgresql" else 0.1)
        return take_checkpoints(*arguments)

    take_checkpoints = state.take_checkpoints
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(state, "take_checkpoints", stall)
        yield
    thread.join()


def team(size):
    return [workspace.person(f"reviewer {number}", "reviewer") for number in range(size)]


def accept_all(member, leases):
    return {member.send_decision(lease).status_code for lease in leases}


def accepting(answers):
    """Calls that accept claims which are on screen already, each reviewer one of every answer."""
    shares = zip(*(answer["claims"] for answer in answers), strict=True)
    return [
        partial(accept_all, member, [member.lease(each) for each in share])
        for member, share in zip(team(len(answers[0]["claims"])), shares, strict=True)
    ]


def test_a_revision_during_decisions(secret, helpdesk, lead):
    answers = [helpdesk.submit(claim(), claim(), claim()) for _ in range(6)]
    replies = race(helpdesk, partial(upload, lead, REVISED), *accepting(answers))
    assert set().union(*replies) <= {201, 409}
    assert_each_is_requeued_once(helpdesk, 18)


def test_a_revision_during_acceptances_of_the_one_before(secret, helpdesk, reviewer, lead):
    answers = [approve(helpdesk, reviewer, claim(), claim()) for _ in range(5)]
    publish(lead, REVISED)
    replies = race(helpdesk, partial(upload, lead, REVISED_AGAIN), *accepting(answers))
    assert set().union(*replies) <= {201, 409}
    assert_each_is_requeued_once(helpdesk, 10)


def test_a_revision_during_submissions(secret, travel, lead):
    finder = workspace.assistant("finder", risk="low")  # Releasable on arrival.

    def send_some(sender):
        return [sender.send(claim()).status_code for _ in range(6)]

    senders = [partial(send_some, workspace.Sender(finder.actor)) for _ in range(3)]
    replies = [code for x in race(finder, partial(upload, lead, REVISED), *senders) for code in x]
    assert set(replies) <= {201, 422}
    assert_each_is_requeued_once(finder, replies.count(201))


def test_a_revision_overtakes_a_decision(secret, helpdesk, reviewer, lead):
    lease = reviewer.lease(first(helpdesk.submit()))
    with overtaken_by(partial(publish, lead, REVISED)):
        expect(201, reviewer.send_decision(lease))
    assert_each_is_requeued_once(helpdesk, 1)


def test_a_revision_overtakes_a_submission(secret, travel, lead):
    finder = workspace.assistant("finder", risk="low")
    with overtaken_by(partial(publish, lead, REVISED)):
        finder.submit()
    assert_each_is_requeued_once(finder, 1)


def test_a_revision_overtakes_an_acceptance_of_the_one_before(secret, helpdesk, reviewer, lead):
    answer = approve(helpdesk, reviewer)
    publish(lead, REVISED)
    lease = reviewer.lease(first(answer))
    with overtaken_by(partial(publish, lead, REVISED_AGAIN)):
        expect(201, reviewer.send_decision(lease))
    assert_each_is_requeued_once(helpdesk, 1)


def test_a_revision_overtakes_the_first_use_of_its_document(secret, helpdesk, reviewer, lead):
    publish(lead, TRAVEL, "rules")
    lease = reviewer.lease(first(helpdesk.submit()))
    with overtaken_by(partial(publish, lead, REVISED, "rules")):
        expect(201, reviewer.send_decision(lease, citations=[quoting(FARE_RULE, "rules")]))
    assert_each_is_requeued_once(helpdesk, 1)


def test_an_approval_that_a_harmless_comparison_overtakes_is_announced(
    secret, helpdesk, reviewer, lead
):
    answer = helpdesk.submit()
    upload(lead, TRAVEL.replace("30 days", "14 days"))
    outbox.run_due(Q(name=outbox.name_of(index_version)))
    lease = reviewer.lease(first(answer))
    with overtaken_by(partial(outbox.run_due, BUT_SENDING)):
        expect(201, reviewer.send_decision(lease))
    assert released_by_notices() == {answer["id"]}


def test_two_jobs_follow_one_revision_at_once(secret, helpdesk, reviewer, lead, travel):
    for _ in range(5):
        approve(helpdesk, reviewer, claim(), claim())
    upload(lead, REVISED)
    outbox.run_due(Q(name=outbox.name_of(index_version)))
    race(helpdesk, lambda: None, *[partial(follow_document, document_id=travel.document_id)] * 2)
    assert_each_is_requeued_once(helpdesk, 10)
    assert Checkpoint.objects.filter(status="stale").count() == 5


def test_a_date_passes_with_no_write(secret, helpdesk, reviewer, lead):
    approved = approve(helpdesk, reviewer)
    waiting = [helpdesk.submit(claim(), claim()) for _ in range(4)]
    publish(lead, REVISED, effective_from=in_days(1))
    on_screen = accepting(waiting)
    assert helpdesk.answer(approved)["releasable"]
    with later(days=1):
        assert standing(helpdesk, approved)[1:] == (False, "edited")
        assert race(helpdesk, lambda: None, *on_screen) == [{409}, {409}]
        assert_each_is_requeued_once(helpdesk, 9)


def test_a_celery_worker_follows_a_revision_and_says_so(
    secret, receiver, helpdesk, reviewer, lead, tmp_path
):
    need(shutil.which("redis-server"), "redis-server is not installed")
    answer = approve(helpdesk, reviewer)
    with servers.redis() as url:
        claimdesk = Installation.on_test_database(
            tmp_path, REDIS_URL=url, CLAIMDESK_WEBHOOK_PRIVATE_HOSTS="127.0.0.1"
        )
        with claimdesk.serving() as server, claimdesk.start("worker", stdout=subprocess.DEVNULL):
            assert server.upload(lead.token, "travel", REVISED).status == 202
            servers.wait_until(lambda: len(receiver.heard) == 2, 120)
    notices = [each.verified(secret) for each in receiver.heard]
    assert [(x["type"], x["data"]["id"], x["data"]["status"]) for x in notices] == [
        ("answer.releasable", answer["id"], "approved"),
        ("answer.held", answer["id"], "stale"),
    ]
    assert_each_is_requeued_once(helpdesk, 1)
