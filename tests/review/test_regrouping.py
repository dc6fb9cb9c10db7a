"""Changing a document's groups moves everything that depends on who may read it."""

from functools import partial
from threading import Event

import pytest
from django.db import connection

from reviewer.answers.models import AnswerState
from reviewer.ledger.verification import verify
from reviewer.review import regrouping
from spans.models import Document, TermCount
from tests import workspace
from tests.answers.helpers import (
    BONUS_RULE,
    PAY,
    at_once,
    blocked,
    bonus_claim,
    citation_of,
    codes,
    exported,
    first,
    listed,
    offered,
    queries_of,
    refusal,
)
from tests.workspace import claim, expect, quoting

races = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has a single writer")


def regroup(caller, *groups, key="travel", **more):
    body = {"groups": groups, **more}
    return caller.api.put(f"/api/v1/documents/{key}/groups", body, content_type="application/json")


@pytest.fixture
def keeper(db):
    return workspace.person("keeper", "lead", groups=["hr", "compliance"])


def test_narrowing_hides_answers_claims_cases_figures_and_search(keeper, helpdesk, lead):
    rejected, waiting = helpdesk.submit(), helpdesk.submit()
    lead.reject(first(rejected))

    def seen_by(member):
        return (
            len(listed(member)),
            offered(member) == first(waiting)["id"],
            len(exported(member)),
            expect(200, member.get("/telemetry"))["answers"],
            bool(expect(200, member.get("/search", q="fare"))["results"]),
        )

    assert expect(200, regroup(keeper, " HR")) == {"key": "travel", "groups": ["hr"]}
    assert seen_by(lead) == (0, False, 0, 0, False)
    assert seen_by(keeper) == (2, True, 1, 2, True)
    verify()

    keeper.post(f"/claims/{first(waiting)['id']}/skip")
    expect(200, regroup(keeper, "everyone"))
    assert seen_by(lead) == (2, True, 1, 2, True)
    verify()


def test_narrowing_holds_release_and_closes_the_gate(keeper, helpdesk, reviewer):
    answer = helpdesk.submit()
    reviewer.decide(first(answer))
    regroup(keeper, "hr")
    held = helpdesk.answer(answer)
    assert (held["held_by"], citation_of(held)["quote"]) == (["not_entitled"], None)
    assert codes(blocked(helpdesk.send(claim()))) == ["unknown_source"]
    regroup(keeper, "everyone")
    assert helpdesk.answer(answer)["releasable"]
    verify()


def test_widening_one_document_leaves_what_another_requires(keeper, helpdesk, reviewer):
    workspace.document("pay", PAY)
    both, one = helpdesk.submit(claim(), bonus_claim()), helpdesk.submit()
    for key in ("pay", "travel"):
        regroup(keeper, "hr", key=key)
    regroup(keeper, "everyone")
    assert listed(reviewer) == [one["id"]]
    assert both["id"] in listed(keeper)
    verify()


def test_evidence_that_a_reviewer_attached_counts_too(keeper, helpdesk, reviewer):
    workspace.document("pay", PAY)
    reviewer.decide(first(helpdesk.submit()), citations=[quoting(BONUS_RULE, "pay")])
    regroup(keeper, "hr", key="pay")
    assert listed(reviewer) == []
    verify()


def test_a_reviewer_who_loses_access_loses_the_lease_and_others_keep_theirs(
    keeper, helpdesk, reviewer
):
    theirs, mine = first(helpdesk.submit()), first(helpdesk.submit())
    lost, kept = reviewer.lease(theirs), keeper.lease(mine)
    regroup(keeper, "hr")
    refusal(404, reviewer.send_decision(lost))
    expect(201, keeper.send_decision(kept))
    assert offered(keeper) == theirs["id"]


def test_search_statistics_move_with_the_document(keeper, travel):
    def counts(readership):
        rows = TermCount.objects.filter(readership=readership).exclude(passages=0)
        return dict(rows.values_list("term", "passages"))

    before = counts("everyone")
    regroup(keeper, "hr")
    assert (counts("everyone"), counts("hr")) == ({}, before)


def test_more_answers_take_no_more_queries(keeper, helpdesk):
    def there_and_back(answers):
        for _ in range(answers):
            helpdesk.submit()
        return [len(queries_of(partial(regroup, keeper, name))) for name in ("hr", "everyone")]

    there_and_back(1)
    assert there_and_back(1) == there_and_back(5)


def test_every_batch_of_answers_moves(keeper, helpdesk, reviewer, monkeypatch):
    monkeypatch.setattr(regrouping, "BATCH", 2)
    for _ in range(5):
        helpdesk.submit()
    regroup(keeper, "hr")
    assert (listed(reviewer), offered(reviewer)) == ([], None)


def test_locking_oneself_out_must_be_confirmed(keeper, travel):
    assert "give_up_access" in refusal(409, regroup(keeper, "board"))
    asked = keeper.pages.post("/library/travel/groups/", {"others": "board, legal,"})
    assert "Give up my access" in asked.text
    assert Document.objects.get().group_names == ["everyone"]

    confirmed = {"groups": asked.context["groups"], "give_up_access": ""}
    done = keeper.pages.post("/library/travel/groups/", confirmed, follow=True)
    assert "may now be read by: board, legal" in done.text
    refusal(404, regroup(keeper, "hr"))
    verify()


@pytest.mark.parametrize("groups", [[], ["a,b"], [""], [f"g{n}" for n in range(33)]])
def test_groups_that_cannot_be_are_refused(keeper, travel, groups):
    refusal(422, regroup(keeper, *groups, give_up_access=True))
    page = keeper.pages.post("/library/travel/groups/", {"groups": groups}, follow=True)
    assert "notice error" in page.text
    assert Document.objects.get().group_names == ["everyone"]


def test_only_a_librarian_who_may_read_it_regroups(stranger, reviewer, helpdesk):
    workspace.document("pay", PAY, groups=["hr"])
    for caller in (reviewer, helpdesk):
        refusal(403, regroup(caller, "compliance"))
    hidden, missing = (regroup(stranger, "everyone", key=key) for key in ("pay", "none"))
    assert refusal(404, hidden) == refusal(404, missing)


@races
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("write", ["submit", "attach"])
@pytest.mark.parametrize("paused", ["regrouping", "writer"])
def test_a_write_during_a_regrouping_keeps_no_wider_audience(keeper, reviewer, write, paused):
    """One side waits just before it would commit, while the other tries to overtake it."""
    workspace.document("travel", workspace.TRAVEL)
    workspace.document("pay", PAY)
    sender = workspace.assistant("payroll", groups=["hr"], mode="observe")
    writer = partial(sender.send, bonus_claim())
    if write == "attach":
        lease = keeper.lease(first(sender.submit()))
        writer = partial(keeper.send_decision, lease, citations=[quoting(BONUS_RULE, "pay")])
    calls = [
        partial(regroup, workspace.person("other", "librarian", groups=["hr"]), "hr", key="pay")
    ]
    slow, fast = [*calls, writer] if paused == "regrouping" else [writer, *calls]
    almost_done, overtaken = Event(), Event()

    def pause(execute, sql, *rest):
        if "ledger_head" in sql and not almost_done.is_set():
            almost_done.set()
            overtaken.wait(0.5)
        return execute(sql, *rest)

    def go_first():
        with connection.execute_wrapper(pause):
            return slow()

    def go_second():
        assert almost_done.wait(10)
        reply = fast()
        overtaken.set()
        return reply

    replies = at_once(go_first, go_second)
    assert all(reply.status_code in (200, 201, 422) for reply in replies)
    attached_nothing = write == "attach" and 422 in [reply.status_code for reply in replies]
    assert len(listed(reviewer)) == attached_nothing
    verify()


@races
@pytest.mark.django_db(transaction=True)
def test_regroupings_submissions_and_decisions_at_once_leave_true_audiences(keeper, reviewer):
    workspace.document("travel", workspace.TRAVEL)
    workspace.document("pay", PAY)
    senders = [workspace.assistant(name, groups=["hr"], mode="observe") for name in "ab"]
    leases = [keeper.lease(first(senders[0].submit())) for _ in range(6)]

    def flip(caller, key):
        for name in ("hr", "everyone") * 2 + ("hr",):
            expect(200, regroup(caller, name, key=key))

    def send(sender):
        for _ in range(5):
            sender.submit(claim(), bonus_claim())

    def decide():
        for lease in leases:
            expect(201, keeper.send_decision(lease))

    librarians = {k: workspace.person(k, "librarian", groups=["hr"]) for k in ("pay", "travel")}
    flips = [partial(flip, caller, key) for key, caller in librarians.items()]
    at_once(*flips, *(partial(send, sender) for sender in senders), decide)
    assert AnswerState.objects.count() == len(listed(keeper)) == 16
    assert (listed(reviewer), offered(reviewer)) == ([], None)
    verify()
