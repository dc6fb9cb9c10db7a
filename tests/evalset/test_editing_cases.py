"""What a lead adds to cases: positives, tags, exclusions and other evidence."""

from reviewer.ledger.verification import verify
from spans.models import Span
from tests import workspace
from tests.answers.helpers import (
    REVISED,
    bonus_claim,
    exported,
    first,
    refusal,
    restricted_pay,
    undo,
)
from tests.evalset.test_stale_cases import amend, stale
from tests.workspace import FARE_RULE, RECEIPT_RULE, claim, expect, quoting


def test_an_accepted_claim_is_a_case_once_added_and_until_undone(helpdesk, reviewer, lead):
    answer = helpdesk.submit(claim("Cheap flights need no approval."), claim())
    good, waiting = answer["claims"]
    accepted = reviewer.decide(good)
    assert exported(lead) == []
    offers = [who.pages.get(answer["url"]).text.count("Add as a case") for who in (lead, reviewer)]
    assert offers == [1, 0]
    assert "Only an accepted" in refusal(409, lead.post("/cases", {"claim": waiting["id"]}))

    assert "now a case" in lead.pages.post(f"/cases/add/{good['id']}/", follow=True).text
    assert expect(200, lead.post("/cases", {"claim": good["id"]}))["case"]["id"] == accepted["id"]
    (case,) = exported(lead)
    assert (case["positive"], case["reason"], case["correction"]) == (True, None, good["text"])
    assert case["evidence"][0]["quote"] == FARE_RULE

    undo(reviewer, accepted)
    reviewer.decide(good)
    assert exported(lead) == expect(200, lead.get("/cases"))["results"] == []


def test_a_positive_case_goes_stale_and_ends_if_its_claim_is_then_rejected(helpdesk, lead):
    good = first(helpdesk.submit())
    case = lead.decide(good)
    expect(201, lead.post("/cases", {"claim": good["id"]}))
    workspace.document("travel", REVISED)
    assert (exported(lead), stale(lead)) == ([], [case["id"]])
    expect(201, amend(lead, case))
    assert exported(lead)[0]["evidence"][0]["version"] == 2
    rejection = lead.reject(good, "outdated_source")
    assert [each["id"] for each in exported(lead)] == [rejection["id"]]
    verify()


def test_every_edit_is_in_the_history(helpdesk, reviewer, lead):
    case = reviewer.reject(first(helpdesk.submit()))
    named = {"cases": [case["id"]]}
    for path, body, changed, tags in [
        ("tags", {"add": ["Fares", " q3 "]}, 1, [["fares", "q3"]]),
        ("tags", {"add": ["FARES"], "remove": ["absent"]}, 0, [["fares", "q3"]]),
        ("exclusions", {"left_out": True, "note": "Unclear."}, 1, []),
        ("exclusions", {"left_out": True}, 0, []),
        ("tags", {"remove": ["q3"]}, 1, []),
        ("exclusions", {"left_out": False}, 1, [["fares"]]),
    ]:
        assert expect(200, lead.post(f"/cases/{path}", named | body)) == {"changed": changed}
        assert [each["tags"] for each in exported(lead)] == tags
    expect(201, amend(lead, case, correction="Keep receipts."))
    expect(201, amend(lead, case, citations=[quoting(RECEIPT_RULE)]))
    history = expect(201, amend(lead, case))["history"]

    assert [step["deed"] for step in history] == [
        *("rejected", "tagged", "tagged", "left_out", "untagged", "put_back"),
        *("rewritten", "evidence_changed", "confirmed"),
    ]
    ends = [(x["person"], x["correction"], x["evidence"][0]["quote"]) for x in history[::8]]
    assert ends == [
        ("reviewer", "Only below $500.", FARE_RULE),
        ("lead", "Keep receipts.", RECEIPT_RULE),
    ]
    assert "Unclear." in lead.pages.get(f"/cases/{case['id']}/").text
    verify()


def test_bad_edits_are_refused_whole(helpdesk, reviewer, lead, stranger):
    rejected, good = helpdesk.submit(claim(), claim())["claims"]
    case = reviewer.reject(rejected)
    accepted, named = reviewer.decide(good), {"cases": [case["id"]]}
    for path, body in [
        ("/cases", {"claim": good["id"]}),
        ("/cases/tags", named | {"add": ["a"]}),
        ("/cases/exclusions", named | {"left_out": True}),
    ]:
        statuses = [who.post(path, body).status_code for who in (reviewer, helpdesk, stranger)]
        assert statuses == [403, 403, 404]
    assert [reviewer.get(path).status_code for path in ("/cases", "/cases/counts")] == [403, 403]
    assert stranger.pages.post(f"/cases/add/{good['id']}/").status_code == 404
    assert stranger.pages.post("/cases/", named | {"mark": "leave_out"}).status_code == 404

    expect(404, lead.post("/cases/tags", {"cases": [case["id"], accepted["id"]], "add": ["a"]}))
    for body in ({}, {"add": [" "]}, {"add": ["a,b"]}, {"add": ["a"], "remove": ["A"]}):
        assert refusal(422, lead.post("/cases/tags", named | body))
    expect(200, lead.post("/cases/tags", named | {"add": list(map(str, range(20)))}))
    assert "up to 20" in refusal(422, lead.post("/cases/tags", named | {"add": ["more"]}))
    page = lead.pages.post("/cases/", named | {"mark": "add", "tags": "x" * 41})
    assert (page.status_code, "x" * 41 in page.text, "1 to 40" in page.text) == (422, True, True)
    assert "gate" in refusal(422, amend(lead, case, citations=[quoting("Anything goes.")]))
    expect(422, amend(lead, case, unanswerable=True, citations=[quoting(RECEIPT_RULE)]))
    assert [len(each["tags"]) for each in exported(lead)] == [20]


def test_evidence_from_a_restricted_document_narrows_who_sees_the_case(travel, lead):
    both = workspace.person("both", "lead", groups=["compliance", "hr"])
    case = lead.reject(first(restricted_pay(user_groups=["hr"]).submit(claim())))
    secret = bonus_claim()["citations"]
    expect(422, amend(lead, case, citations=secret))
    assert len(expect(200, lead.get("/cases"))["results"]) == 1
    expect(201, amend(both, case, citations=secret))
    assert exported(lead) == expect(200, lead.get("/cases"))["results"] == []
    assert exported(both)[0]["evidence"][0]["quote"] == secret[0]["quote"]
    verify()


def test_the_page_leads_from_one_stale_case_to_the_next(helpdesk, lead):
    one, two = (lead.reject(each)["id"] for each in helpdesk.submit(claim(), claim())["claims"])
    workspace.document("travel", REVISED)
    form = {
        "seen": lead.get(f"/cases/{one}").json()["seen"],
        "correction": "My\r\nwords.",
        "evidence": Span.objects.get(version__number=2, text=RECEIPT_RULE).id,
    }
    picking = lead.pages.post(f"/cases/{one}/", form | {"press": "pick"}).text
    assert ("words." in picking, "Use the ticked" in picking) == (True, True)
    assert stale(lead) == [one, two]
    assert lead.pages.post(f"/cases/{one}/", form).url == f"/cases/{two}/"
    (saved,) = exported(lead)
    assert (saved["correction"], saved["evidence"][0]["quote"]) == ("My\nwords.", RECEIPT_RULE)
