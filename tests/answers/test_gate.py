from uuid import uuid4

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from tests import workspace
from tests.answers.helpers import (
    BONUS_RULE,
    FAQ,
    REVISED,
    blocked,
    bonus_claim,
    citation_of,
    codes,
    first,
    in_days,
    offered,
    refusal,
    restricted_pay,
    span_of,
    states,
)
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL, claim, expect, quoting, uncited

SOURCES = [FAQ, {"id": "link", "url": "https://example.com/a"}, {"id": "2", "text": "No. No."}]


@pytest.mark.parametrize(
    ("citation", "code"),
    [
        ({"document": "travel"}, "imprecise_citation"),
        (quoting("  "), "imprecise_citation"),
        ({"url": "https://example.com/a"}, "imprecise_citation"),
        ({"source": "link"}, "imprecise_citation"),
        ({"span": "not-an-id"}, "unknown_source"),
        ({"span": "00000000-0000-0000-0000-000000000001"}, "unknown_source"),
        (quoting(FARE_RULE, "nowhere"), "unknown_source"),
        (quoting(FARE_RULE, version=2), "unknown_source"),
        ({"source": "9"}, "unknown_source"),
        (quoting("below $900"), "quote_mismatch"),
        (quoting("below $50"), "quote_mismatch"),
        (quoting("0 days"), "quote_mismatch"),
        (quoting("conomy flights"), "quote_mismatch"),
        ({"source": "1", "quote": "level three"}, "quote_mismatch"),
        (quoting("fare"), "ambiguous_quote"),
        (quoting("fare", start=1, end=5), "ambiguous_quote"),
        ({"source": "2", "quote": "No."}, "ambiguous_quote"),
    ],
)
def test_a_faulty_citation_blocks_the_answer_and_highlights_nothing(helpdesk, citation, code):
    answer = blocked(helpdesk.send(claim("Fly.", citation), sources=SOURCES))
    assert codes(answer) == [code]
    assert first(answer)["violations"][0]["detail"]
    assert (citation_of(answer)["start"], citation_of(answer)["end"]) == (None, None)


def test_naming_only_a_document_has_document_precision(observed):
    answer = observed.submit(claim("Fly.", {"document": "travel"}))
    assert citation_of(answer)["precision"] == "document"


def test_a_quote_must_be_in_the_span_that_it_narrows(helpdesk):
    given = {"span": span_of(helpdesk, "economy flights")["span"], "quote": RECEIPT_RULE}
    assert codes(blocked(helpdesk.send(claim("Fly.", given)))) == ["quote_mismatch"]


def test_a_good_citation_does_not_excuse_a_bad_one(helpdesk):
    both = claim("Fly.", quoting(FARE_RULE), quoting("Anything goes."))
    assert codes(blocked(helpdesk.send(both))) == ["quote_mismatch"]


def test_enforce_stores_a_blocked_answer_and_queues_none_of_it(helpdesk, reviewer):
    response = helpdesk.send(claim(), uncited())
    answer = blocked(response)
    assert response["Content-Type"] == "application/problem+json"
    assert (answer["status"], answer["releasable"]) == ("blocked", False)
    assert (states(answer), codes(answer)) == (["blocked", "blocked"], ["no_support"])
    assert helpdesk.answer(answer) == answer
    assert offered(reviewer) is None
    assert reviewer.post(f"/claims/{first(answer)['id']}/lease").status_code == 409


def test_observe_queues_the_answer_with_its_violations_shown(observed, reviewer):
    answer = observed.submit(uncited())
    assert (answer["status"], codes(answer)) == ("in_review", ["no_support"])
    lease = expect(200, reviewer.post("/queue/next"))
    assert lease["claim"]["violations"] == first(answer)["violations"]


def test_the_sender_cannot_choose_the_mode(helpdesk):
    assert "mode" in refusal(422, helpdesk.send(uncited(), mode="observe"))


def test_changing_the_mode_does_not_unblock_an_earlier_answer(helpdesk):
    answer = blocked(helpdesk.send(uncited()))
    change_assistant(actor=OPERATOR, assistant=helpdesk.actor, mode="observe")
    assert helpdesk.answer(answer)["status"] == "blocked"
    assert helpdesk.submit(uncited())["status"] == "in_review"


@pytest.mark.parametrize("path", ["/answers", "/answers/check"])
def test_a_forbidden_source_gets_the_reply_of_a_missing_one(helpdesk, path):
    forbidden_span = span_of(restricted_pay(), "retention bonus")["span"]

    def reply(key, span):
        citations = [
            {"span": span},
            {"span": span, "quote": "not in it"},
            {"document": key},
            quoting(BONUS_RULE, key),
            quoting("not in it", key),
            quoting(BONUS_RULE, key, version=7),
            {"source": "1"},
        ]
        body = {
            "question": "Is there a bonus?",
            "answered_at": "2026-01-01T00:00:00Z",
            "claims": [claim("There is.", each) for each in citations],
            "sources": [{"id": "1", "text": BONUS_RULE, "document": key}],
        }
        response = helpdesk.post(path, body)
        answer, text = response.json().get("answer", response.json()), response.text
        assert codes(answer) == ["unknown_source"] * len(citations)
        for each in (answer, *answer["claims"]):
            text = text.replace(str(each["id"]), "")
        return response.status_code, text

    assert reply("pay", forbidden_span) == reply("nowhere", str(uuid4()))


@pytest.mark.parametrize(
    ("user_groups", "requester", "expected"),
    [
        ([], None, ["not_entitled"]),
        ([], {"id": "u-1", "groups": ["staff"]}, ["not_entitled"]),
        ([], {"id": "u-1", "groups": ["staff", "hr"]}, []),
        (["hr"], None, []),
    ],
)
def test_the_person_who_asked_must_be_entitled(db, user_groups, requester, expected):
    payroll = restricted_pay(mode="observe", user_groups=user_groups)
    assert codes(payroll.submit(bonus_claim(), requester=requester)) == expected


def test_a_requesters_groups_do_not_widen_what_the_assistant_may_cite(helpdesk):
    restricted_pay()
    answer = blocked(helpdesk.send(bonus_claim(), requester={"groups": ["hr"]}))
    assert codes(answer) == ["unknown_source"]


@pytest.mark.parametrize(
    "revision",
    [REVISED, TRAVEL.replace(FARE_RULE, ""), TRAVEL.replace("$500.", "$500 and it is domestic.")],
    ids=["edited", "removed", "condition added"],
)
def test_a_passage_that_had_changed_is_refused_however_it_is_cited(helpdesk, revision):
    span = span_of(helpdesk, "economy flights")["span"]
    workspace.document("travel", revision)
    citations = [{"span": span}, quoting(FARE_RULE), quoting("Economy flights", version=1)]
    answer = blocked(helpdesk.send(*(claim("Fly.", each) for each in citations)))
    assert codes(answer) == ["source_changed"] * 3


def test_a_passage_that_was_not_there_yet_is_refused(helpdesk):
    workspace.document("travel", REVISED, effective=in_days(30))
    workspace.document("rail", "Trains are free.", effective=in_days(30))
    early = claim("Fly.", quoting("below $300")), claim("Ride.", quoting("Trains", "rail"))
    assert codes(blocked(helpdesk.send(*early))) == ["source_changed"] * 2


def test_a_passage_is_judged_by_the_version_in_force_when_the_answer_was_given(helpdesk):
    workspace.document("travel", REVISED, effective="2024-06-01")
    assert codes(helpdesk.submit(answered_at="2024-05-31T23:59:59Z")) == []
    late = helpdesk.send(claim(), answered_at="2024-06-01T00:00:00Z")
    assert codes(blocked(late)) == ["source_changed"]


def test_an_old_version_uploaded_late_supersedes_nothing(helpdesk):
    workspace.document("rail", "Trains are free.", effective="2024-01-01")
    workspace.document("rail", "Trains cost money.", effective="2020-01-01")
    answer = helpdesk.submit(claim("Ride.", quoting("Trains are free.", "rail")))
    assert citation_of(answer)["freshness"] == "current"
