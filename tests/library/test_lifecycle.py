"""Withdrawing, reinstating, voiding, renaming and dating, and what each does to answers."""

import pytest

from reviewer.jobs import outbox
from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify
from spans.models import Document, Voiding
from tests import workspace
from tests.answers.helpers import (
    REVISED,
    blocked,
    citation_of,
    codes,
    exported,
    first,
    offered,
    refusal,
)
from tests.workspace import FARE_RULE, TRAVEL, claim, expect, quoting

NEW_RULE = FARE_RULE.replace("$500", "$300")


def patch(caller, key="travel", **changes):
    return caller.api.patch(f"/api/v1/documents/{key}", changes, content_type="application/json")


def void(caller, number, reason="A draft.", key="travel"):
    return caller.post(f"/documents/{key}/versions/{number}/void", {"reason": reason})


def searched(caller):
    return {hit["version"] for hit in expect(200, caller.get("/search", q="fare"))["results"]}


def release(sender, answer):
    now = sender.answer(answer)
    return now["releasable"], citation_of(now)["freshness"]


@pytest.fixture
def approved(helpdesk, reviewer):
    answer = helpdesk.submit()
    reviewer.decide(first(answer))
    return answer


def test_withdrawing_stops_release_search_and_the_gate_until_reinstated(
    librarian, helpdesk, approved
):
    assert expect(200, patch(librarian, withdrawn=True))["version_in_force"] is None
    assert release(helpdesk, approved) == (False, "withdrawn")
    assert searched(helpdesk) == set()
    refused = blocked(helpdesk.send(claim()))
    assert codes(refused) == ["source_changed"]
    verify()

    assert expect(200, patch(librarian, withdrawn=False))["version_in_force"] == 1
    assert release(helpdesk, approved) == (True, "current")
    assert searched(helpdesk) == {1}
    assert helpdesk.answer(refused)["status"] == "blocked"
    helpdesk.submit()
    verify()


def test_a_passage_sent_from_a_withdrawn_document_is_recognised(librarian, helpdesk):
    patch(librarian, withdrawn=True)
    sent = helpdesk.send(claim("Fly.", {"source": "1"}), sources=[{"id": "1", "text": FARE_RULE}])
    assert codes(blocked(sent)) == ["source_changed"]


def test_a_backdated_answer_from_a_withdrawn_document_is_not_released(librarian, travel):
    patch(librarian, withdrawn=True)
    answer = workspace.assistant("quick", risk="low").submit(answered_at="2025-01-01T00:00:00Z")
    assert (answer["releasable"], citation_of(answer)["freshness"]) == (False, "withdrawn")


def test_a_withdrawal_holds_even_if_dated_by_a_clock_that_is_ahead(helpdesk, approved):
    Document.objects.update(withdrawn_at="2999-01-01T00:00:00Z")
    assert release(helpdesk, approved) == (False, "withdrawn")


def test_a_version_read_after_the_withdrawal_is_searched_only_once_reinstated(librarian, travel):
    workspace.document("travel", REVISED, indexed=False)
    patch(librarian, withdrawn=True)
    outbox.run_due()
    assert searched(librarian) == set()
    patch(librarian, withdrawn=False)
    assert searched(librarian) == {2}


def test_a_withdrawal_interrupts_a_decision_and_keeps_cases_and_figures(librarian, helpdesk, lead):
    rejected, waiting = helpdesk.submit(), helpdesk.submit()
    lead.reject(first(rejected))
    lease, figures = lead.lease(first(waiting)), lead.get("/telemetry").json()
    patch(librarian, withdrawn=True)
    assert "source changed" in refusal(409, lead.send_decision(lease))
    assert offered(lead) == first(waiting)["id"]
    assert exported(lead) == []
    assert len(expect(200, lead.get("/cases/stale"))["results"]) == 1
    assert expect(200, lead.get("/telemetry")) == figures
    for path in ("/review/", "/queue/", f"/answers/{waiting['id']}/", "/cases/", "/insights/"):
        assert lead.pages.get(path, follow=True).status_code == 200


def test_voiding_brings_back_the_version_before(librarian, helpdesk, reviewer, approved):
    workspace.document("travel", REVISED)
    newer = helpdesk.submit(claim("Below $300.", quoting(NEW_RULE)))
    reviewer.decide(first(newer))
    assert not release(helpdesk, approved)[0]

    assert expect(200, void(librarian, 2))["version_in_force"] == 1
    assert not release(helpdesk, newer)[0]
    outbox.run_due()
    assert release(helpdesk, approved) == (True, "current")
    assert release(helpdesk, newer) == (False, "edited")
    assert searched(helpdesk) == {1}
    assert codes(blocked(helpdesk.send(claim("So.", quoting(NEW_RULE))))) == ["source_changed"]
    verify()


def test_voiding_the_only_version_leaves_none_until_another_is_added(
    librarian, helpdesk, lead, approved
):
    void(librarian, 1)
    assert release(helpdesk, approved) == (False, "withdrawn")
    assert searched(helpdesk) == set()
    assert codes(blocked(helpdesk.send(claim()))) == ["source_changed"]
    assert lead.pages.get(f"/answers/{approved['id']}/").status_code == 200
    assert workspace.document("travel", TRAVEL).number == 2
    assert release(helpdesk, approved) == (True, "unchanged")
    verify()


def test_voiding_a_version_that_failed_frees_the_answers_it_held(librarian, helpdesk, approved):
    workspace.document("travel", b"\0" * 9, suffix=".txt")
    assert release(helpdesk, approved) == (False, "checking")
    void(librarian, 2)
    assert release(helpdesk, approved) == (True, "current")
    assert searched(helpdesk) == {1}


def test_a_version_voided_while_being_read_is_never_searched(librarian, travel):
    workspace.document("travel", REVISED, indexed=False)
    void(librarian, 2)
    outbox.run_due()
    assert searched(librarian) == {1}
    verify()


def test_a_title_and_a_review_date_change_no_answer(librarian, helpdesk, approved):
    changed = expect(200, patch(librarian, title=" Trips\n", review_by="2020-01-31"))
    assert (changed["title"], changed["review_by"]) == ("Trips", "2020-01-31")
    assert release(helpdesk, approved) == (True, "current")
    assert expect(200, patch(librarian, review_by=None)) == changed | {"review_by": None}
    verify()


def test_repeating_a_change_records_nothing(librarian, travel):
    def change(reason):
        expect(200, patch(librarian, title="Trips", review_by="2030-01-31", withdrawn=True))
        expect(200, void(librarian, 1, reason))
        return Event.objects.count()

    assert Event.objects.count() + 4 == change("First.") == change("Second.")
    assert Voiding.objects.get().reason == "First."


@pytest.mark.parametrize(
    "bad",
    [{"title": " "}, {"title": "x" * 301}, {"title": None}, {"review_by": "May"}, {"groups": []}],
)
def test_a_refused_change_changes_nothing(librarian, travel, bad):
    refusal(422, patch(librarian, withdrawn=True, **bad))
    assert Document.objects.get().withdrawn_at is None
    assert searched(librarian) == {1}


@pytest.mark.parametrize("reason", [" ", "x" * 2001, "a\0b"])
def test_voiding_needs_a_reason(librarian, travel, reason):
    refusal(422, void(librarian, 1, reason))
    sent = librarian.pages.post("/library/travel/versions/1/void/", {"reason": reason}, follow=True)
    assert "Say why" in sent.text
    assert not Voiding.objects.exists()


def test_only_a_librarian_may_change_a_document(reviewer, helpdesk):
    for caller in (reviewer, helpdesk):
        refusal(403, patch(caller, withdrawn=True))
        refusal(403, void(caller, 1))


def test_forbidden_and_missing_look_the_same_by_api(stranger, salaries):
    def refusals(key):
        reads = ("", "/versions/1/original", "/versions/1/set-aside")
        replies = [stranger.get(f"/documents/{key}{path}") for path in reads]
        replies += [
            patch(stranger, key),
            patch(stranger, key, title="X"),
            void(stranger, 1, key=key),
        ]
        return [refusal(404, reply) for reply in replies]

    assert refusals("salaries") == refusals("none")


@pytest.mark.parametrize("address", ["hr/leave", "hr/groups/", "a/versions/1/"])
def test_a_key_may_hold_slashes(librarian, address):
    key = address.rstrip("/")
    workspace.document(key, "A rule.")
    assert expect(200, patch(librarian, address, title="Rules"))["key"] == key
    assert expect(200, librarian.get(f"/documents/{address}"))["title"] == "Rules"
    expect(200, void(librarian, 1, key=key))
