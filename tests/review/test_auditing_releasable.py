import csv
from datetime import timedelta

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.jobs import outbox
from tests import workspace
from tests.intake.corrections import CORRECTION, RECEIPTS, issue, rejected_answer
from tests.review.auditing import (
    approve,
    go_back,
    lower_the_fare,
    page,
    queries,
    real_now,
    sign,
    undo,
)
from tests.workspace import FARE_RULE, RECEIPT_RULE, claim, expect


@pytest.fixture
def auditor(db):
    return workspace.person("auditor", "auditor")


def listed(person, days_ago=0, **query):
    day = (real_now() - timedelta(days=days_ago)).date()
    return expect(200, person.get("/releasable", day=day, **query))


def approvals(person, days_ago=0):
    """Who approved on which version, for each period of each answer."""
    return [
        ([x["by"] for x in each["approvals"]], [x["version"] for x in each["evidence"]])
        for answer in listed(person, days_ago)["results"]
        for period in answer["periods"]
        for each in period["claims"]
    ]


def test_each_day_has_the_approvers_and_text_of_its_time(
    helpdesk, reviewer, teammate, auditor, monkeypatch
):
    go_back(monkeypatch, 9)
    answer = helpdesk.submit()
    go_back(monkeypatch, 8)
    approve(answer, reviewer)
    go_back(monkeypatch, 6)
    lower_the_fare(indexed=False)
    go_back(monkeypatch, 4)  # The job runs two days late.
    outbox.run_due()
    (again,) = approve(answer, teammate)
    go_back(monkeypatch, 2)
    undo(teammate, again)
    approve(answer, reviewer)
    go_back(monkeypatch, 0)

    old, new, newest = (["reviewer"], [1]), (["teammate"], [2]), (["reviewer"], [2])
    expected = [[], [old], [old], [old], [], [new], [new], [new, newest], [newest], [newest]]
    assert [approvals(auditor, days) for days in range(9, -1, -1)] == expected


def test_a_signed_answer_names_both_reviewers_and_the_signer(
    helpdesk, reviewer, teammate, lead, auditor
):
    answer = helpdesk.submit(risk="high")
    approve(answer, reviewer, teammate)
    assert approvals(auditor) == []
    sign(lead, answer)
    assert approvals(auditor) == [(["reviewer", "teammate"], [1])]
    assert "Signed off by <bdi>lead</bdi>" in page(auditor, "/audit/releasable/")


def test_a_later_review_is_not_credited_to_an_earlier_day(travel, reviewer, auditor, monkeypatch):
    go_back(monkeypatch, 2)
    answer = workspace.assistant("finder", risk="low").submit(claim(), claim("Fly."))
    go_back(monkeypatch, 0)
    reviewer.decide(answer["claims"][0])
    assert approvals(auditor, 1) == [([], [1]), ([], [1])]
    assert approvals(auditor) == [(["reviewer"], [1]), ([], [1])]
    assert "1 of 2 not reviewed" in page(auditor, "/audit/releasable/")


def test_a_new_lifetime_does_not_end_release_in_the_past(helpdesk, reviewer, auditor, monkeypatch):
    go_back(monkeypatch, 9)
    approve(helpdesk.submit(), reviewer)
    go_back(monkeypatch, 3)
    change_assistant(actor=OPERATOR, assistant=helpdesk.actor, lifetime_days=1)
    go_back(monkeypatch, 1)
    change_assistant(actor=OPERATOR, assistant=helpdesk.actor, review_hours=8)
    for _ in ("before the job", "after it"):
        assert [bool(approvals(auditor, days)) for days in (8, 4, 2)] == [True, True, False]
        outbox.run_due()


@pytest.mark.parametrize("is_superseded", [False, True])
def test_a_later_match_does_not_reach_into_earlier_days(
    helpdesk, reviewer, auditor, monkeypatch, is_superseded
):
    text = "Parking at the north gate is free for all staff on weekdays after six in the evening."
    go_back(monkeypatch, 9)
    sources = [{"id": "1", "text": text}]
    approve(helpdesk.submit(claim("Parking is free.", {"source": "1"}), sources=sources), reviewer)
    go_back(monkeypatch, 7)
    if is_superseded:
        workspace.document("parking", "Parking costs $5.", effective="2020-01-01")
    go_back(monkeypatch, 3)
    workspace.document("parking", text, effective="2019-01-01")
    go_back(monkeypatch, 0)
    assert approvals(auditor, 4) == [(["reviewer"], [None])]
    assert approvals(auditor, 2) == ([] if is_superseded else [(["reviewer"], [1])])


def test_groups_and_the_chosen_assistant_narrow_it(helpdesk, observed, reviewer, auditor, stranger):
    answers = helpdesk.submit(), observed.submit()
    for answer in answers:
        approve(answer, reviewer)
    assert [x["id"] for x in listed(auditor, assistant="helpdesk")["results"]] == [answers[0]["id"]]
    assert listed(stranger)["results"] == []


def test_it_tells_no_verdict_to_a_lead_who_may_yet_decide(helpdesk, reviewer, lead, auditor):
    undo(reviewer, *approve(helpdesk.submit(), reviewer))
    assert (listed(lead)["results"], listed(lead)["withheld"]) == ([], 1)
    assert approvals(auditor) == [(["reviewer"], [1])]


@pytest.mark.parametrize("query", [{"day": "9999-12-31"}, {"day": "0001-01-01"}, {"cursor": "x"}])
def test_bad_input_is_refused(auditor, query):
    expect(422, auditor.get("/releasable", **query))
    assert 'role="alert"' in page(auditor, "/audit/releasable/", 422, **query)


def test_it_is_paged_at_a_constant_cost(helpdesk, reviewer, auditor, monkeypatch):
    approve(helpdesk.submit(), reviewer)
    few = queries(auditor, "/audit/releasable/")
    for _ in range(4):
        approve(helpdesk.submit(claim(), claim("Fly.")), reviewer)
    assert queries(auditor, "/audit/releasable/") == few
    monkeypatch.setattr("reviewer.paging.PAGE_SIZE", 3)
    first = listed(auditor)
    rest = listed(auditor, cursor=first["next_cursor"])
    assert len({x["id"] for x in first["results"] + rest["results"]}) == 5


def test_the_spreadsheet_has_every_page_of_the_day(helpdesk, reviewer, auditor, monkeypatch):
    monkeypatch.setattr("reviewer.paging.PAGE_SIZE", 1)
    approve(helpdesk.submit(claim("=Fly.")), reviewer)
    corrected = issue(reviewer, rejected_answer(helpdesk, reviewer))
    reviewer.decide(corrected["claims"][0])

    sheet = auditor.pages.get("/audit/releasable.csv").getvalue().decode("utf-8-sig")
    rows = list(csv.DictReader(sheet.splitlines()))
    assert [(row["Claim"], row["Issued by"], row["Quote"], row["Version"]) for row in rows] == [
        (CORRECTION, "reviewer", FARE_RULE, "1"),
        (RECEIPTS, "reviewer", RECEIPT_RULE, "1"),
        ("'=Fly.", "", FARE_RULE, "1"),
    ]
    assert all(row["Approved by"].startswith("reviewer (") and not row["Until"] for row in rows)
    assert auditor.pages.get("/audit/releasable.csv", {"day": "2999-01-01"}).status_code == 422
