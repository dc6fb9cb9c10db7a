"""Leads manage assistants, their tokens and the rules that raise risk."""

import re

import pytest

from reviewer.accounts.models import Assistant
from reviewer.accounts.risk_rules import RiskRule, Subject
from reviewer.ledger.verification import verify
from tests import workspace
from tests.answers.helpers import first, restricted_pay
from tests.workspace import RECEIPT_RULE, claim, expect, quoting

TERMS = {"mode": "enforce", "risk": "standard", "reviewers": "compliance"}


def patch(lead, sender, **terms):
    address = f"/api/v1/assistants/{sender.actor.pk}"
    return lead.api.patch(address, terms, content_type="application/json")


def add_rule(lead, sender, when, value, risk="high"):
    form = {"add_rule": "", "rule-when": when, "rule-value": value, "rule-risk": risk}
    return lead.pages.post(f"/assistants/{sender.actor.pk}/", form, follow=True)


def test_a_lead_adds_one_and_makes_its_token_in_the_browser(lead, client):
    address = lead.pages.post("/assistants/", {"name": "Wiki", **TERMS}).url
    page = lead.pages.post(address, {"token_name": "Production"}).text
    (token,) = re.findall(r"cd_[\w-]{40,}", page)
    assert token not in lead.pages.get(address).text
    assert (
        client.get("/api/v1/answers", headers={"Authorization": f"Bearer {token}"}).status_code
        == 200
    )

    lead.pages.post(address, {"terms": "", **TERMS, "sample_percent": 0, "lifetime_days": 90})
    assert Assistant.objects.values_list("sample_percent", "lifetime_days").get() == (0, 90)
    verify()


def test_a_script_does_the_same(lead):
    added = expect(201, lead.post("/assistants", {"name": "Wiki", **TERMS, "review_hours": 4}))
    assert expect(200, lead.get("/assistants"))["results"] == [added]
    tokens = f"/assistants/{added['id']}/tokens"
    made = expect(201, lead.post(tokens, {"name": "CI"}))
    assert lead.api.delete(f"/api/v1{tokens}/{made['id']}").status_code == 204
    assert expect(200, lead.get(tokens))["results"] == []


def test_no_lead_reaches_other_groups_through_an_assistant(lead, helpdesk):
    payroll = restricted_pay()
    expect(404, lead.post(f"/assistants/{payroll.actor.pk}/tokens"))
    assert lead.pages.get(f"/assistants/{payroll.actor.pk}/").status_code == 404
    for terms in ({"groups": ["hr"]}, {"user_groups": ["hr"]}, {"reviewers": "hr"}):
        expect(422, patch(lead, helpdesk, **terms))
    assert [x["name"] for x in expect(200, lead.get("/assistants"))["results"]] == ["helpdesk"]


@pytest.mark.parametrize(
    ("when", "value", "fields"),
    [
        ("document", "Travel Policy", {}),
        ("kind", "Permission", {}),
        ("metadata", "amount > 10000", {"metadata": {"amount": 10001}}),
    ],
)
def test_a_rule_raises_the_risk_of_the_answers_that_it_fits(lead, helpdesk, when, value, fields):
    assert "Saved" in add_rule(lead, helpdesk, when, value).text
    assert helpdesk.submit(risk="low", **fields)["risk"] == "high"
    outside = {"sources": [{"id": "1", "text": "Lunch is at noon."}], "metadata": {"amount": 10}}
    assert helpdesk.submit(claim("Noon.", {"source": "1"}), **outside)["risk"] == "standard"


def test_a_rule_can_be_removed(lead, helpdesk):
    add_rule(lead, helpdesk, "kind", "permission")
    rule = RiskRule(when="kind", value="permission", risk="high").model_dump_json()
    lead.pages.post(f"/assistants/{helpdesk.actor.pk}/", {"drop_rule": rule})
    assert helpdesk.submit()["risk"] == "standard"


@pytest.mark.parametrize(
    ("when", "value", "cause"),
    [
        ("document", "trvel", "not the key or title"),
        ("kind", "money", "not a kind of claim"),
        ("metadata", "amount", "a field, a sign and a value"),
        ("metadata", "amount > lots", "a plain number"),
    ],
)
def test_a_rule_that_could_never_apply_is_refused(lead, helpdesk, when, value, cause):
    assert cause in add_rule(lead, helpdesk, when, value).text


@pytest.mark.parametrize(
    ("test", "metadata", "applies"),
    [
        ("amount > 10000", {"Amount": "$12,000"}, True),
        ("amount > 10,000", {"amount": 10000}, False),
        ("amount > 10000", {"amount": "12.000"}, True),
        ("amount > 10000", {"amount": "a lot"}, True),
        ("amount > 10000", {"total": 20000}, False),
        ("order.lines.price >= 5", {"order": {"lines": [{"price": 1}, {"price": 5.0}]}}, True),
        ("team = 'Legal'", {"team": "legal"}, True),
        ("urgent == true", {"urgent": True}, True),
        ("region != EU", {"region": "eu"}, False),
    ],
)
def test_a_test_on_metadata(test, metadata, applies):
    rule = RiskRule(when="metadata", value=test, risk="high")
    assert rule.applies_to(Subject([], [], metadata)) == applies


def test_attached_evidence_can_raise_the_risk_too(lead, helpdesk, reviewer):
    workspace.document("payments", f"# Payments\n\n{RECEIPT_RULE}")
    add_rule(lead, helpdesk, "document", "payments")
    answer = helpdesk.submit()
    reviewer.decide(first(answer), citations=[quoting(RECEIPT_RULE, "payments")])
    now = helpdesk.answer(answer)
    assert (now["risk"], now["status"]) == ("high", "in_review")
    verify()
