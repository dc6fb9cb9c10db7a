from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from threading import Event

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Assistant
from reviewer.answers.models import Answer, Purge
from reviewer.jobs import outbox
from reviewer.ledger.verification import verify
from reviewer.library.lifecycle import set_withdrawn
from reviewer.refusals import Conflict
from reviewer.retention import answers, batches, holds, periods
from reviewer.retention.daily import purge_what_is_due
from reviewer.retention.inputs import PeriodIn
from tests import workspace
from tests.intake.corrections import issue, rejected_answer
from tests.retention.world import (
    MARK,
    WHY,
    columns_holding,
    days_later,
    hold,
    lift,
    purge,
    put_period,
    run_daily,
)
from tests.workspace import claim, expect, quoting

PARKING = "Permits cost $40 a month."


def purged():
    return set(map(str, Purge.objects.values_list("answer", flat=True)))


def ids(*sent):
    return {each["id"] for each in sent}


def command(*arguments):
    call_command("purge", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


def test_a_period_purges_nothing_until_it_is_confirmed_and_then_only_what_is_past_it(
    helpdesk, observed, reviewer, lead, monkeypatch
):
    monkeypatch.setattr(batches, "ANSWERS_AT_ONCE", 2)
    monkeypatch.setattr(batches, "IDS_AT_ONCE", 3)
    assert outbox.name_of(purge_what_is_due) in settings.PERIODIC_JOBS
    old = [helpdesk.submit() for _ in range(5)]
    reviewer.decide(old[0]["claims"][0])
    observed.submit()
    with days_later(20):
        helpdesk.submit(answered_at="2020-01-01T00:00:00Z")
    run_daily(after_days=10_000)
    assert not purged()

    with days_later(31):
        forecast = expect(409, put_period(lead, "helpdesk", days=30))["forecast"]
        assert forecast == expect(200, lead.get("/retention/periods/helpdesk", days=30))
        assert list(forecast.values()) == [30, 6, 5, 1, 4, 0, 0]
        assert "No assistant has" in command()
        expect(200, put_period(lead, "helpdesk", days=30, confirm=True))
        expect(200, put_period(lead, "helpdesk", days=40))
        expect(409, put_period(lead, "helpdesk", days=30))
        expect(200, put_period(lead, "helpdesk", days=30, confirm=True))
        assert "helpdesk: would purge 5 of 6" in command("--dry-run")
        assert not purged()

        under_way = periods.purge_expired(Assistant.objects.get(name="helpdesk"))
        assert next(under_way) == 2
        expect(200, put_period(lead, "helpdesk", days=None))
        assert not any(under_way)
        expect(200, put_period(lead, "helpdesk", days=30, confirm=True))
        assert "helpdesk: purged 3 of 4" in command()
    assert purged() == ids(*old)
    for bad in (0, -1, 36_501, "soon"):
        assert "days" in expect(422, put_period(lead, "helpdesk", days=bad))["detail"]
    verify()


def test_each_kind_of_hold_stops_each_kind_of_purge_until_it_is_lifted(helpdesk, reviewer, lead):
    workspace.document("parking", PARKING)
    citing = helpdesk.submit(claim("Permits are $40.", quoting(PARKING, "parking")))
    wrong = rejected_answer(helpdesk, reviewer)
    corrected = issue(reviewer, wrong)
    expect(200, lead.post(f"/answers/{citing['id']}/retire", WHY))
    set_withdrawn(actor=OPERATOR, key="parking", withdrawn=True)
    expect(200, put_period(lead, "helpdesk", days=1, confirm=True))

    for target, kept in [
        ({"assistant": "helpdesk"}, [citing, wrong, corrected]),
        ({"answer": corrected["id"]}, [wrong, corrected]),
        ({"answer": wrong["id"]}, [wrong, corrected]),
        ({"answer": citing["id"]}, [citing]),
        ({"document": "parking"}, [citing]),
    ]:
        placed = hold(lead, **target)
        assert hold(lead, **target) == placed
        for each in kept:
            assert "legal hold" in purge(lead, each, 409)["detail"]
        if citing in kept:
            assert "legal hold" in expect(409, lead.post("/documents/parking/purge", WHY))["detail"]
        with transaction.atomic(), days_later(2):
            assert periods.forecast(OPERATOR, helpdesk.actor, 1).held == len(kept)
            purge_what_is_due()
            assert purged() == ids(citing, wrong, corrected) - ids(*kept)
            transaction.set_rollback(True)
        assert lift(lead, placed)["lifted"]["reason"] == "Settled."

    assert expect(200, lead.get("/retention/holds"))["results"] == []
    assert len(expect(200, lead.get("/retention/holds", lifted=True))["results"]) == 5
    assert command("--answer", corrected["id"], "--dry-run").count("Would purge") == 2
    with pytest.raises(CommandError, match="--reason"):
        command("--answer", corrected["id"])
    command("--answer", corrected["id"], "--reason", "Asked.")
    assert purged() == ids(wrong, corrected)
    assert purge(lead, wrong) == {"answers": []}
    hold(lead, 409, answer=wrong["id"])

    # A hold that comes between a document's purge and its job keeps that answer's quotes.
    expect(202, lead.post("/documents/parking/purge", WHY))
    placed = hold(lead, answer=citing["id"])
    outbox.run_due()
    assert columns_holding("permits cost") >= {"answers_citation.quote"}
    lift(lead, placed)
    purge_what_is_due()
    assert "answers_citation.quote" not in columns_holding("permits cost")
    verify()


def test_text_that_reaches_a_purged_answer_afterwards_goes_the_next_day(helpdesk, lead):
    answer = helpdesk.submit()
    purge(lead, answer)
    outbox.run_due()  # Its support check was still waiting.
    expect(200, lead.post(f"/answers/{answer['id']}/risk", {"risk": "high", "reason": MARK}))
    assert not outbox.Job.objects.exclude(error="").exists()
    purge_what_is_due()
    assert columns_holding(MARK) == set()
    verify()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("first", ["hold", "purge"])
def test_a_hold_and_a_purge_at_once_never_both_succeed(helpdesk, first):
    answer = Answer.objects.get(pk=helpdesk.submit()["id"])
    given = PeriodIn(days=1, confirm=True)
    assistant = periods.set_period(actor=OPERATOR, assistant=helpdesk.actor, given=given)
    acts = {
        "hold": lambda: holds.place_hold(actor=OPERATOR, target=answer, reason="Matter 7."),
        "purge": lambda: sum(periods.purge_expired(assistant)),
    }
    ahead, finished = acts.pop(first), Event()

    def behind():
        try:
            return acts.popitem()[1]()
        except Conflict:
            return None
        finally:
            finished.set()
            connection.close()

    with days_later(2), ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            assert ahead()
            second = pool.submit(behind)
            assert not finished.wait(0.3)
        assert not second.result()
    assert bool(purged()) == (first == "purge")


def test_a_batch_takes_no_more_queries_for_more_answers(helpdesk):
    def queries(count):
        batch = [Answer.objects.get(pk=helpdesk.submit()["id"]).id for _ in range(count)]
        with CaptureQueriesContext(connection) as captured:
            answers.purge_batch(OPERATOR, batch, "Old.")
        return len(captured)

    assert queries(1) == queries(4)
