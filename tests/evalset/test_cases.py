import json

import pytest
from django.core.management import call_command

from tests import workspace
from tests.answers.helpers import FAQ, REVISED, exported, first, refusal, text_of, undo
from tests.workspace import FARE_RULE, RECEIPT_RULE, claim, quoting, uncited


def quotes(evidence):
    return [each["quote"] for each in evidence]


def test_a_rejection_is_a_case_with_the_right_answer(helpdesk, lead):
    answer = helpdesk.submit(claim("Hello."), claim("Fly freely."), model="m", prompt_version="12")
    decision = lead.reject(answer["claims"][1], failing_words="freely")
    (case,) = exported(lead)
    start = text_of(lead, "travel").index(FARE_RULE)
    place = {"document": "travel", "version": 1, "start": start, "end": start + len(FARE_RULE)}
    evidence = [place | {"quote": FARE_RULE, "page": None, "url": None, "freshness": "current"}]
    expected = {
        "id": decision["id"],
        "question": "Do I need approval to fly?",
        "answer": "Hello. Fly freely.",
        "claim": "Fly freely.",
        "failing_words": "freely",
        "reason": "condition_omitted",
        "correction": "Only below $500.",
        "evidence": evidence,
        "cited": evidence,
        "assistant": "helpdesk",
        "model": "m",
        "prompt_version": "12",
    }
    assert {name: case[name] for name in expected} == expected


def test_only_standing_rejections_are_cases(helpdesk, lead):
    claims = helpdesk.submit(*[claim()] * 5)["claims"]
    lead.decide(claims[0])
    lead.decide(claims[1], "not_a_claim")
    lead.decide(claims[2], "escalate", note="Unsure.")
    undo(lead, lead.reject(claims[3]))
    standing = lead.reject(claims[4])
    assert [case["id"] for case in exported(lead)] == [standing["id"]]


def test_for_a_wrong_citation_the_claim_stands_on_the_attached_evidence(helpdesk, lead):
    miscited = first(helpdesk.submit(claim("Be quick.")))
    lead.reject(miscited, "wrong_citation", None, citations=[quoting(RECEIPT_RULE)])
    (case,) = exported(lead)
    assert (quotes(case["cited"]), quotes(case["evidence"])) == ([FARE_RULE], [RECEIPT_RULE])
    assert case["correction"] == "Be quick."


def test_evidence_attached_to_an_undone_rejection_is_not_carried_over(helpdesk, lead):
    waiting = first(helpdesk.submit())
    undo(lead, lead.reject(waiting, citations=[quoting(RECEIPT_RULE)]))
    lead.reject(waiting)
    assert quotes(exported(lead)[0]["evidence"]) == [FARE_RULE]


def test_what_the_sources_do_not_answer_has_no_correct_evidence(helpdesk, lead):
    lead.reject(first(helpdesk.submit()), "not_in_source", None, unanswerable=True)
    (case,) = exported(lead)
    assert (case["unanswerable"], case["correction"], case["evidence"]) == (True, None, [])


def test_an_invented_quote_is_never_given_as_evidence(observed, lead):
    for each in observed.submit(claim("Fly.", quoting("Anything goes.")), uncited())["claims"]:
        lead.reject(each)
    assert [case["evidence"] for case in exported(lead)] == [[], []]


def test_a_case_keeps_the_version_that_was_cited(observed, lead):
    workspace.document("travel", REVISED)
    lead.reject(first(observed.submit()), "outdated_source", citations=[quoting("below $300")])
    (case,) = exported(lead)
    assert [(each["version"], each["quote"]) for each in case["cited"] + case["evidence"]] == [
        (1, FARE_RULE),
        (2, "below $300"),
    ]


def test_evidence_outside_the_library_has_no_document(helpdesk, lead):
    lead.reject(first(helpdesk.submit(claim("Park.", {"source": "1"}), sources=[FAQ])))
    (evidence,) = exported(lead)[0]["evidence"]
    assert (evidence["document"], evidence["version"]) == (None, None)
    assert (evidence["quote"], evidence["url"]) == (FAQ["text"], FAQ["url"])
    assert FAQ["text"] in lead.pages.get("/cases/").text


@pytest.mark.parametrize(
    "filters", [{"reason": "contradicted"}, {"kind": "amount"}, {"assistant": "observed"}]
)
def test_the_page_and_the_export_take_the_same_filters(helpdesk, observed, lead, filters):
    lead.reject(first(helpdesk.submit()), correction="Left out.")
    lead.reject(first(observed.submit(claim("It is $5."))), "contradicted", "Wanted.")
    assert [case["correction"] for case in exported(lead, **filters)] == ["Wanted."]
    for path in ("/cases/", "/cases/export/"):
        content = lead.pages.get(path, filters).getvalue()
        assert (b"Wanted." in content, b"Left out." in content) == (True, False)


def test_cases_are_for_leads_in_the_audience(helpdesk, reviewer, stranger):
    reviewer.reject(first(helpdesk.submit()))
    assert exported(stranger) == []
    assert refusal(403, reviewer.get("/cases/export"))
    assert refusal(403, helpdesk.get("/cases/export"))
    assert reviewer.pages.get("/cases/").status_code == 403
    assert reviewer.pages.get("/cases/export/").status_code == 403


def test_an_unknown_format_is_refused_with_the_choices(lead):
    assert "jsonl" in refusal(422, lead.get("/cases/export", format="doc"))


def test_the_command_writes_what_the_api_gives(helpdesk, lead, tmp_path, capsysbinary):
    lead.reject(first(helpdesk.submit()), correction="Café fares only.")
    call_command("export")
    printed = capsysbinary.readouterr().out
    call_command("export", output=tmp_path / "cases.jsonl")
    assert (tmp_path / "cases.jsonl").read_bytes() == printed
    assert [json.loads(printed)] == exported(lead)
