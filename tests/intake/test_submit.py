import json

import pytest
from django.test import Client

from reviewer.intake.inputs import AnswerIn
from tests import workspace
from tests.answers.helpers import (
    FAQ,
    at_once,
    blocked,
    codes,
    first,
    listed,
    offered,
    queries_of,
    refusal,
)
from tests.workspace import claim, expect, quoting, uncited


def test_an_answer_comes_back_in_review(helpdesk):
    answer = helpdesk.submit(
        claim("Receipts are due within 30 days."),
        external_id="chat-1",
        unknowns=["Rail is not covered."],
        metadata={"amount": 12.5, "tags": ["a"]},
    )
    expected = {
        "external_id": "chat-1",
        "status": "in_review",
        "risk": "standard",
        "releasable": False,
        "released_text": None,
        "replaced_by": None,
        "unknowns": ["Rail is not covered."],
        "metadata": {"amount": 12.5, "tags": ["a"]},
    }
    assert {name: answer[name] for name in expected} == expected
    assert (first(answer)["kind"], first(answer)["state"]) == ("deadline", "pending")
    assert helpdesk.answer(answer) == answer


def test_a_null_is_the_same_as_a_field_left_out(helpdesk):
    optional = AnswerIn.model_fields.keys() - {"question", "claims", "external_id", "requester"}
    sent = claim("Receipts are due within 30 days.")
    answer = helpdesk.submit(sent, external_id="chat-1", requester={})
    nulls = dict.fromkeys(optional) | {"requester": {"id": None, "groups": None}}
    assert expect(200, helpdesk.send(sent, external_id="chat-1", **nulls)) == answer


def test_a_claim_whose_citations_are_null_cites_nothing(helpdesk):
    response = helpdesk.send({"text": "Receipts are due within 30 days.", "citations": None})
    assert codes(blocked(response)) == ["no_support"]


def test_only_an_assistant_sends_answers(lead):
    body = {"question": "Why?", "claims": []}
    assert refusal(403, lead.post("/answers", body))
    assert refusal(403, lead.post("/answers/check", body))
    assert refusal(401, Client().post("/api/v1/answers", body, content_type="application/json"))


def test_no_claims_is_a_declined_answer(helpdesk, reviewer):
    answer = expect(201, helpdesk.send(unknowns=["The policy does not say."]))
    assert (answer["status"], answer["releasable"]) == ("declined", False)
    assert answer["unknowns"] == ["The policy does not say."]
    assert offered(reviewer) is None


def test_at_low_risk_suggestions_are_kept_apart_from_the_released_text(travel):
    discovery = workspace.assistant("discovery", risk="low")
    answer = discovery.submit(claim("Fly cheaply."), suggestions=["Try the train."])
    assert (answer["suggestions"], answer["released_text"]) == (["Try the train."], "Fly cheaply.")


def test_above_low_risk_a_suggestion_is_an_unsupported_claim(helpdesk):
    answer = blocked(helpdesk.send(claim(), suggestions=["Try the train."]))
    assert codes(answer) == ["no_support"]


@pytest.mark.parametrize(
    ("assistants", "sent", "expected"),
    [
        ("low", None, "low"),
        ("low", "standard", "standard"),
        ("standard", "low", "standard"),
        ("standard", "high", "high"),
        ("high", "low", "high"),
        ("high", "standard", "high"),
    ],
)
def test_the_sender_can_raise_the_risk_but_never_lower_it(travel, assistants, sent, expected):
    assert workspace.assistant("any", risk=assistants).submit(risk=sent)["risk"] == expected


def test_a_repeat_gives_the_answer_as_it_is_now(helpdesk, reviewer):
    answer = helpdesk.submit(external_id="a")
    reviewer.decide(first(answer))
    again = expect(200, helpdesk.send(claim(), external_id="a"))
    assert (again["id"], again["status"]) == (answer["id"], "approved")


def test_the_order_of_fields_does_not_make_a_repeat_a_conflict(helpdesk):
    body = {"external_id": "a", "question": "Why?", "claims": [], "metadata": {"x": 1, "y": 2}}
    answer = expect(201, helpdesk.post("/answers", body))
    assert expect(200, helpdesk.post("/answers", json.dumps(body, sort_keys=True))) == answer
    assert expect(200, helpdesk.post("/answers", body | {"metadata": {"y": 2, "x": 1}})) == answer


def test_a_blocked_answer_is_blocked_again_when_repeated(helpdesk):
    answer = blocked(helpdesk.send(uncited(), external_id="a"))
    assert blocked(helpdesk.send(uncited(), external_id="a")) == answer
    assert listed(helpdesk) == [answer["id"]]


@pytest.mark.parametrize(
    "change",
    [
        {"question": "Another?"},
        {"claims": [claim("Another.")]},
        {"claims": [claim(claim()["text"], quoting("Economy flights"))]},
        {"requester": {"groups": ["hr"]}},
        {"risk": "high"},
        {"unknowns": ["Rail."]},
        {"metadata": {"amount": 1}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_any_difference_under_the_same_id_is_a_conflict(helpdesk, change):
    helpdesk.submit(external_id="a")
    assert "external_id" in refusal(409, helpdesk.send(claim(), external_id="a", **change))


def test_each_assistant_has_its_own_external_ids(helpdesk, observed):
    assert helpdesk.submit(external_id="a")["id"] != observed.submit(external_id="a")["id"]


def test_answers_without_an_external_id_are_never_repeats(helpdesk):
    assert helpdesk.submit()["id"] != helpdesk.submit()["id"]


def test_simultaneous_repeats_store_one_answer(transactional_db, helpdesk):
    senders = [workspace.Sender(helpdesk.actor) for _ in range(6)]
    replies = at_once(*(lambda s=s: s.send(claim(), external_id="a") for s in senders))
    assert sorted(reply.status_code for reply in replies) == [200] * 5 + [201]
    assert [*{reply.json()["id"] for reply in replies}] == listed(helpdesk)


def test_of_simultaneous_rivals_for_an_id_one_wins(transactional_db, helpdesk):
    senders = [workspace.Sender(helpdesk.actor) for _ in range(6)]
    replies = at_once(*(lambda s=s: s.send(claim(s.token), external_id="a") for s in senders))
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 5
    assert len(listed(helpdesk)) == 1


def test_a_check_writes_nothing_and_leaves_the_id_free(helpdesk):
    body = {"question": "Why?", "external_id": "a", "claims": [claim()], "sources": [FAQ]}
    body["requester"] = {"groups": ["a new group"]}
    statements = queries_of(lambda: helpdesk.post("/answers/check", body))
    assert {sql.split()[0] for sql in statements} == {"SELECT"}
    assert listed(helpdesk) == []
    expect(201, helpdesk.post("/answers", body))


def test_a_check_says_what_submitting_would(helpdesk):
    body = {"question": "Why?", "claims": [claim(), uncited()]}
    checked = expect(200, helpdesk.post("/answers/check", body))
    stored = blocked(helpdesk.post("/answers", body))
    assert (checked["id"], checked["status"]) == (None, "blocked")
    assert [each.pop("check")["verdict"] for each in checked["claims"]] == [
        "doubtful",
        "not_checked",
    ]
    assert checked["claims"] == [each | {"id": None} for each in stored["claims"]]
