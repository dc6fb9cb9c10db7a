"""A case whose correct evidence is revised leaves exports until a lead has looked at it."""

import pytest

from reviewer.ledger.verification import verify
from tests import workspace
from tests.answers.helpers import REVISED, exported, first
from tests.workspace import FARE_RULE, TRAVEL, expect


@pytest.fixture
def case(helpdesk, reviewer):
    return reviewer.reject(first(helpdesk.submit()))


def amend(lead, case, **fields):
    seen = expect(200, lead.get(f"/cases/{case['id']}"))["seen"]
    return lead.post(f"/cases/{case['id']}/amendments", {"seen": seen, **fields})


def stale(lead):
    stale, listed = (expect(200, lead.get(x))["results"] for x in ("/cases/stale", "/cases"))
    assert all(each in listed for each in stale)
    return [each["case"]["id"] for each in stale]


def test_an_edit_elsewhere_leaves_it_in(case, lead):
    workspace.document("travel", TRAVEL.replace("30 days", "60 days"))
    assert (len(exported(lead)), stale(lead)) == (1, [])


@pytest.mark.parametrize("indexed", [True, False])
def test_it_is_out_from_the_moment_of_the_revision(case, lead, indexed):
    workspace.document("travel", REVISED, indexed=indexed)
    assert (exported(lead), stale(lead)) == ([], [case["id"]])
    assert "1 stale" in lead.pages.get("/cases/stale/count/").text


def test_rewriting_it_moves_it_to_the_new_text_until_the_next_revision(case, lead):
    workspace.document("travel", REVISED)
    assert "<del>" in lead.pages.get(f"/cases/{case['id']}/").text
    expect(201, amend(lead, case, correction="Only below $300."))
    (now,) = exported(lead)
    assert (now["correction"], now["evidence"][0]["version"]) == ("Only below $300.", 2)
    assert "$300" in now["evidence"][0]["quote"]
    assert now["cited"][0]["quote"] == FARE_RULE

    workspace.document("travel", TRAVEL.replace("$500", "$200"))
    assert stale(lead) == [case["id"]]
    expect(201, amend(lead, case))
    assert exported(lead)[0]["correction"] == "Only below $300."
    verify()


def test_with_its_evidence_gone_it_can_only_become_unanswerable(case, lead):
    workspace.document("travel", TRAVEL.replace(FARE_RULE, ""))
    expect(422, amend(lead, case))
    expect(201, amend(lead, case, unanswerable=True))
    (now,) = exported(lead)
    assert (now["unanswerable"], now["correction"], now["evidence"]) == (True, None, [])


def test_a_revision_while_the_lead_reads_is_a_conflict_that_keeps_the_typing(case, lead):
    seen = expect(200, lead.get(f"/cases/{case['id']}"))["seen"]
    workspace.document("travel", REVISED)
    page = lead.pages.post(f"/cases/{case['id']}/", {"seen": seen, "correction": "My words."})
    assert (page.status_code, "My words." in page.text) == (409, True)


def test_a_rejection_on_a_changed_source_has_the_new_passage_as_its_evidence(
    helpdesk, reviewer, lead
):
    answer = helpdesk.submit()
    reviewer.decide(first(answer))
    workspace.document("travel", REVISED)
    reviewer.reject(first(answer), "outdated_source", "Only below $300.")
    (case,) = exported(lead)
    assert [case[side][0]["version"] for side in ("cited", "evidence")] == [1, 2]


def test_only_a_lead_in_its_audience_reaches_it(case, reviewer, stranger):
    expect(403, reviewer.get(f"/cases/{case['id']}"))
    expect(404, stranger.get(f"/cases/{case['id']}"))
