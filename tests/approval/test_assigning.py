import random
from datetime import timedelta

import pytest
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR, Permission
from reviewer.accounts.groups import ensure_groups
from reviewer.accounts.people import add_person, change_person
from reviewer.answers.models import Audience
from reviewer.ledger.verification import verify
from reviewer.review.answering.roster import Roster
from reviewer.review.models import Assignment
from reviewer.review.unreviewable import count_unreviewable
from tests import workspace
from tests.answers.helpers import first, in_days, offered, refusal
from tests.approval.pages import listed_in, read, trays, words
from tests.workspace import expect


def assign(lead, answer, **body):
    return lead.post(f"/answers/{answer['id']}/assignment", body)


def test_an_assigned_answer_is_kept_for_its_assignee_until_overdue(
    helpdesk, lead, reviewer, teammate, monkeypatch
):
    answer = helpdesk.submit()
    saved = expect(200, assign(lead, answer, assignee="Reviewer", due_at=in_days(1)))
    assert saved == expect(200, teammate.get(f"/answers/{answer['id']}/assignment"))
    assert (saved["assignee"], saved["due_at"]) == ("reviewer", helpdesk.answer(answer)["due_at"])
    assert offered(teammate) is None
    assert offered(reviewer) == first(answer)["id"]
    later = timezone.now() + timedelta(days=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert offered(teammate) == first(answer)["id"]
    verify()


@pytest.mark.parametrize("assignee_is_first", [True, False])
def test_at_high_risk_one_of_the_two_reviews_is_kept(
    helpdesk, lead, reviewer, teammate, assignee_is_first
):
    answer = helpdesk.submit(risk="high")
    expect(200, assign(lead, answer, assignee="reviewer"))
    one, other = (reviewer, teammate) if assignee_is_first else (teammate, reviewer)
    expect(201, one.send_decision(expect(200, one.post("/queue/next"))))
    if not assignee_is_first:
        assert offered(lead) is None
    expect(201, other.send_decision(expect(200, other.post("/queue/next"))))
    assert helpdesk.answer(answer)["status"] == "awaiting_signoff"
    verify()


def test_the_queue_and_its_page_put_the_soonest_due_first(helpdesk, lead, reviewer):
    undated, later, sooner = (helpdesk.submit() for _ in range(3))
    assign(lead, later, due_at=in_days(2))
    assign(lead, sooner, due_at=in_days(1))
    assert listed_in(reviewer) == [sooner["id"], later["id"], undated["id"]]
    assert offered(reviewer) == first(sooner)["id"]


def test_a_field_left_out_stays_null_clears_and_a_repeat_records_nothing(helpdesk, lead, reviewer):
    answer = helpdesk.submit()
    due = expect(200, assign(lead, answer, due_at=in_days(1)))["due_at"]
    for _ in range(2):
        assert expect(200, assign(lead, answer, assignee="reviewer"))["due_at"] == due
    assert expect(200, assign(lead, answer, due_at=None)) == {
        "assignee": "reviewer",
        "due_at": None,
    }
    assert Assignment.objects.count() == 3


def test_only_an_active_reviewer_of_its_audience_can_be_assigned(
    helpdesk, lead, stranger, reviewer
):
    answer = helpdesk.submit()
    workspace.person("auditor", "auditor")
    change_person(actor=OPERATOR, person=reviewer.actor, active=False)
    for name in ("stranger", "auditor", "reviewer", "nobody"):
        assert "not an active reviewer" in refusal(422, assign(lead, answer, assignee=name))


@pytest.mark.parametrize(
    "body", [{"due_at": "soon"}, {"due_at": "9999-01-01"}, {"due_at": 5}, {"to": "x"}]
)
def test_bad_input_names_its_field(helpdesk, lead, body):
    assert refusal(422, assign(lead, helpdesk.submit(), **body)).startswith(*body)


def test_an_assignment_ends_with_the_review(helpdesk, lead, reviewer):
    answer = helpdesk.submit()
    assign(lead, answer, assignee="reviewer", due_at=in_days(1))
    reviewer.decide(first(answer))
    assert helpdesk.answer(answer)["due_at"] is None
    assert refusal(409, assign(lead, answer, assignee="reviewer"))


def test_the_page_assigns_in_the_installations_zone(helpdesk, lead, reviewer, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    answer = helpdesk.submit()
    form = {"assignee": "reviewer", "due_at": "2099-03-04T09:00"}
    page = lead.pages.post(f"{answer['url']}assign/", form, follow=True)
    assert "Assigned to reviewer." in page.text
    assert 'value="2099-03-04T09:00"' in page.text
    assert helpdesk.answer(answer)["due_at"] == "2099-03-04T00:00:00Z"


def test_a_refused_form_keeps_what_was_typed(helpdesk, lead):
    form = {"assignee": "nobody", "due_at": "2099-03-04T09:00"}
    page = lead.pages.post(f"{helpdesk.submit()['url']}assign/", form)
    assert page.status_code == 422
    assert "not an active reviewer" in page.text
    assert 'value="2099-03-04T09:00"' in page.text


@pytest.mark.parametrize("change", [{"active": False}, {"groups": []}, {"roles": ["reader"]}])
def test_an_answer_whose_assignee_can_no_longer_review_it_is_shown_and_returned(
    helpdesk, lead, reviewer, teammate, stranger, change
):
    answer, kept = helpdesk.submit(), helpdesk.submit()
    assign(lead, answer, assignee="reviewer")
    assign(lead, kept, assignee="lead")
    assert count_unreviewable() == 0
    change_person(actor=OPERATOR, person=reviewer.actor, **change)
    assert count_unreviewable() == 1
    assert "1 answer is assigned to someone who can no" in words(lead.pages.get("/queue/"))
    assert "reviewer, who can no longer review it" in read(lead, answer)

    assert expect(200, stranger.post("/queue/return-stranded")) == {"returned": 0}
    assert "1 answer returned" in lead.pages.post("/queue/return-stranded/", follow=True).text
    assert listed_in(teammate) == [answer["id"]]
    verify()


def test_an_escalation_is_in_the_tray_of_the_lead_it_is_assigned_to(helpdesk, lead, reviewer):
    answer = helpdesk.submit()
    reviewer.decide(first(answer), "escalate", note="Unsure.")
    assign(lead, answer, assignee="lead")
    assert trays(lead)["Assigned to me"] == 1


def test_the_roster_agrees_with_the_access_rule(db):
    chance, groups = random.Random(5), ["a", "b", "c", "d"]
    ensure_groups(groups)

    def some():
        return sorted(chance.sample(groups, chance.randint(1, 3)))

    people = [
        add_person(actor=OPERATOR, name=f"p{n:02}", roles=["reviewer"], groups=some())
        for n in range(12)
    ]
    for number in range(30):
        Audience.objects.of(frozenset(",".join(some()) for _ in range(number % 4)))
    roster = Roster()
    assert len(roster.audiences) == Audience.objects.count() > 10
    for person in people:
        theirs = {x for x in roster.audiences if person in roster.who_may(Permission.REVIEW, x)}
        assert theirs == {each.pk for each in Audience.objects.including(person.group_names)}
