import re

import pytest

from reviewer.intake import drafts
from reviewer.ledger.verification import verify
from reviewer.review.models import Retirement
from tests import workspace
from tests.answers.helpers import first, history, offered, refusal, states
from tests.approval.pages import lower_the_fare, read, sign, trays
from tests.workspace import RECEIPT_RULE, claim, expect, quoting

FORMS = {"assign": "assignment", "raise-risk": "risk", "retire": "retire"}
BODIES = {
    "assign": {"assignee": "reviewer"},
    "raise-risk": {"risk": "high", "reason": "It moves money."},
    "retire": {"reason": "The scheme has ended."},
}


@pytest.mark.parametrize(
    ("risk", "statuses"),
    [
        ("low", ["unreviewed", "approved"]),
        ("standard", ["in_review", "approved"]),
        ("high", ["in_review", "in_review", "awaiting_signoff"]),
    ],
)
def test_what_each_level_needs_before_release(travel, reviewer, teammate, risk, statuses):
    sender = workspace.assistant("sender", risk=risk)
    seen = [answer := sender.submit()]
    for member in (reviewer, teammate)[: len(statuses) - 1]:
        member.decide(first(answer))
        seen.append(sender.answer(answer))
    assert [each["status"] for each in seen] == statuses
    assert [each["releasable"] for each in seen] == [
        x in ("unreviewed", "approved") for x in statuses
    ]


def test_the_stated_share_of_low_risk_and_declined_answers_is_drawn(travel, reviewer, monkeypatch):
    sender = workspace.assistant("sender", risk="low", sample_percent=25)
    draws = iter([0, 24, 25, 99] * 2)
    monkeypatch.setattr(drafts, "randbelow", lambda _: next(draws))
    assert all(sender.submit()["releasable"] for _ in range(4))
    for _ in range(4):
        expect(201, sender.send())
    assert trays(reviewer) == {"Waiting for you": 2, "Low-risk samples": 2, "Declined samples": 2}


def test_rejecting_a_sampled_claim_stops_the_release(travel, reviewer):
    sender = workspace.assistant("sender", risk="low", sample_percent=100)
    answer = sender.submit()
    assert offered(reviewer) == first(answer)["id"]
    reviewer.reject(first(answer))
    assert not sender.answer(answer)["releasable"]


def all_they_see(member, answer):
    claim_id = first(answer)["id"]
    paths = [answer["url"], f"{answer['url']}sign/", "/answers/", "/cases/", "/insights/"]
    paths += ["/answers/?status=rejected", "/answers/?status=approved", "/queue/"]
    paths += [f"/queue/?show={tray}" for tray in ("disagreements", "escalations", "sign_off")]
    pages = [member.pages.get(path).text for path in [*paths, f"/review/claims/{claim_id}/"]]
    calls = ["/answers", f"/claims/{claim_id}/decisions", "/telemetry", "/cases/export"]
    replies = [member.get(path).getvalue().decode() for path in calls]
    changing = r'(X-CSRFToken": |csrfmiddlewaretoken" value=)"\w+"|((just )?now|\w+\s\w+ ago)<'
    return [re.sub(changing, "", text) for text in pages + replies]


@pytest.mark.parametrize("role", ["reviewer", "lead"])
@pytest.mark.parametrize("is_stale", [False, True])
def test_all_that_a_second_reviewer_sees_is_the_same_whatever_the_first_said(
    helpdesk, reviewer, role, is_stale
):
    answer, second = helpdesk.submit(risk="high"), workspace.person("second", role)
    if is_stale:
        lower_the_fare()
    second.lease(first(answer))
    verdicts = [
        {"verdict": "accept"},
        {"verdict": "accept", "citations": [quoting(RECEIPT_RULE)], "note": "A telling note."},
        {"verdict": "reject", "reason": "contradicted", "correction": "A telling correction."},
        {"verdict": "not_a_claim"},
    ]
    views = []
    for verdict in verdicts:
        decision = reviewer.decide(first(answer), **verdict)
        views.append(all_they_see(second, answer))
        expect(201, reviewer.post(f"/decisions/{decision['id']}/undo"))
    assert all(view == views[0] for view in views)
    assert history(second, first(answer)) == []


def test_raising_the_risk_holds_an_approved_answer_for_the_rest_of_its_review(
    helpdesk, reviewer, teammate, lead
):
    answer = helpdesk.submit()
    reviewer.decide(first(answer))
    raised = expect(200, lead.post(f"/answers/{answer['id']}/risk", BODIES["raise-risk"]))
    assert (raised["risk"], raised["releasable"], states(raised)) == ("high", False, ["pending"])
    assert "Standard on arrival. Raised to high by lead" in read(teammate, answer)
    assert "It moves money." in read(teammate, answer)
    lower = {"risk": "standard", "reason": "Calmer now."}
    assert "never lowered" in refusal(409, lead.post(f"/answers/{answer['id']}/risk", lower))
    teammate.decide(first(answer))
    sign(lead, answer)
    verify()


def test_the_page_says_which_rule_raised_it(travel, reviewer):
    rule = {"when": "metadata", "value": "amount > 10000", "risk": "high"}
    answer = workspace.assistant("pay", risk_rules=[rule]).submit(metadata={"amount": 10001})
    assert "High on arrival. Its metadata meets the test amount > 10000." in read(reviewer, answer)


def test_a_lead_retires_an_answer_once(helpdesk, lead, reviewer):
    answer, other = helpdesk.submit(claim(), claim()), helpdesk.submit()
    page = lead.pages.post(f"{answer['url']}retire/", BODIES["retire"], follow=True)
    assert "The scheme has ended." in page.text
    again = expect(200, lead.post(f"/answers/{answer['id']}/retire", BODIES["retire"]))
    assert (again["status"], Retirement.objects.count()) == ("retired", 1)
    assert offered(reviewer) == first(other)["id"]
    verify()


def test_a_refused_raise_keeps_the_reason(helpdesk, lead):
    form = {"risk": "low", "reason": "A <long> reason."}
    page = lead.pages.post(f"{helpdesk.submit()['url']}raise-risk/", form)
    assert (page.status_code, "A &lt;long&gt; reason." in page.text) == (409, True)


@pytest.mark.parametrize("form", FORMS)
def test_only_a_lead_of_its_audience_acts_on_an_answer(helpdesk, reviewer, stranger, lead, form):
    answer, body = helpdesk.submit(), BODIES[form]
    page, route = f"{answer['url']}{form}/", f"/answers/{answer['id']}/{FORMS[form]}"
    for member, status in ((reviewer, 403), (stranger, 404)):
        assert member.pages.post(page, body).status_code == status
        assert refusal(status, member.post(route, body))
    assert refusal(403, helpdesk.post(route, body))
    assert refusal(422, lead.post(route, body | {"other": 1}))
    assert lead.pages.get(page).status_code == 405
    assert (helpdesk.answer(answer), offered(lead)) == (answer, first(answer)["id"])
    assert lead.pages.post(page, body).status_code == 302
