"""People ask on a page, or by script."""

import pytest

from reviewer.accounts.models import Assistant, Person
from reviewer.answers.models import Answer
from reviewer.intake.asking import limits, offers
from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify
from tests import workspace
from tests.asking.stand_in import Reply
from tests.workspace import FARE_RULE, expect

FLIGHTS = "Do I need approval for an economy flight?"


@pytest.fixture
def reader(db):
    return workspace.person("Reader", "reader", groups=["staff"])


@pytest.fixture
def library(travel):
    return workspace.assistant("library", open_to_asking=True, groups=["staff", "hr"])


def ask(member, sender, question=FLIGHTS, **more):
    form = {"assistant": sender.actor.pk, "question": question, **more}
    return member.pages.post("/ask/", form, follow=True)


def test_a_reader_sees_the_answer_only_once_it_is_approved(reader, library, reviewer):
    page = ask(reader, library)
    answer = Answer.objects.get()
    assert page.redirect_chain == [(f"/answers/{answer.id}/read/", 302)]
    assert "gone to the reviewers" in page.text and FARE_RULE not in page.text
    assert (answer.requester_id, answer.requester_groups) == ("Reader", ["everyone", "staff"])
    assert Event.objects.get(action="answer.composed").actor == reader.actor.ledger_name
    reviewer.decide(reviewer.answer({"id": answer.id})["claims"][0])
    assert FARE_RULE in reader.pages.get(f"/answers/{answer.id}/read/").text
    verify()


def test_a_new_installation_needs_one_press(travel, lead, reader):
    assert "A lead can turn on asking" in reader.pages.get("/ask/").text
    assert "Turn on asking" in lead.pages.get("/ask/").text
    form = {"name": "Library", "risk": "low", "reviewers": "compliance"}
    assert reader.pages.post("/ask/open/", form).status_code == 403
    assert lead.pages.post("/ask/open/", form).url == "/ask/"
    assert "already called" in lead.pages.post("/ask/open/", form).text
    asked = {"assistant": Assistant.objects.get().pk, "question": FLIGHTS}
    page = reader.pages.post("/ask/", asked, follow=True).text
    assert FARE_RULE in page and "These are quotations" in page and "Not reviewed" in page


def test_a_script_does_the_same(reader, library):
    (found,) = expect(200, reader.get("/ask/assistants"))["results"]
    asked = expect(201, reader.post(f"/ask/assistants/{found['id']}", {"question": FLIGHTS}))
    assert (found["name"], asked["standing"]) == ("library", "in_review")
    assert expect(200, reader.get(f"/answers/{asked['id']}/reading"))["claims"] == []


def test_a_person_cannot_state_their_own_groups(reader, library):
    workspace.document("pay", "Directors get a bonus of 40%.", groups=["hr"])
    body = {"question": "What bonus do directors get?", "requester": {"groups": ["hr"]}}
    expect(403, reader.post("/ask", body))
    expect(422, reader.post(f"/ask/assistants/{library.actor.pk}", body))
    assert "No answer was found" in ask(reader, library, body["question"], groups="hr").text


@pytest.mark.parametrize("terms", [{}, {"open_to_asking": True, "user_groups": ["hr"]}])
def test_one_that_is_closed_or_for_others_does_not_seem_to_exist(reader, library, terms):
    hidden = workspace.assistant("hidden-bot", **terms)
    assert "hidden-bot" not in reader.pages.get("/ask/").text + reader.get("/ask/assistants").text
    page = ask(reader, hidden)
    assert page.status_code == 422 and FLIGHTS in page.text and "hidden-bot" not in page.text
    replies = [
        expect(404, reader.post(f"/ask/assistants/{pk}", {"question": FLIGHTS}))
        for pk in (hidden.actor.pk, 10**30)
    ]
    assert replies[0] == replies[1] and not Answer.objects.exists()


@pytest.mark.parametrize("role", ["auditor", "librarian", "admin"])
def test_other_roles_may_not_ask(library, role):
    member = workspace.person("other", role)
    assert member.pages.get("/ask/").status_code == ask(member, library).status_code == 403
    expect(403, member.post(f"/ask/assistants/{library.actor.pk}", {"question": FLIGHTS}))


def test_what_was_offered_is_for_those_who_may_see_the_answer(reader, library, reviewer, stranger):
    workspace.document("lounge", "The lounge at the flight gate has a sauna.", groups=["staff"])
    ask(reader, library)
    address = f"/answers/{Answer.objects.get().id}/offered"
    assert "sauna" in reader.pages.get(f"{address}/").text
    for seen in (reviewer.pages.get(f"{address}/").text, reviewer.get(address).text):
        assert FARE_RULE in seen and "lounge" not in seen
    assert stranger.pages.get(f"{address}/").status_code == 404
    other = workspace.assistant("other")
    expect(404, other.get(address))
    expect(404, other.get(f"/answers/{other.submit()['id']}/offered"))


def test_a_failure_keeps_the_question(model, reader, library):
    model.will(Reply("Not JSON"))
    page = ask(reader, library, "Is a <b>flight</b> approved?")
    assert page.status_code == 502 and "No answer was stored" in page.text
    assert "Is a &lt;b&gt;flight&lt;/b&gt; approved?</textarea>" in page.text


def test_each_person_has_a_limit(reader, library, reviewer, monkeypatch):
    monkeypatch.setitem(limits.A_MINUTE, Person, 2)
    assert [ask(reader, library).status_code for _ in range(3)] == [200, 200, 429]
    assert ask(reviewer, library).status_code == 200


def test_a_lead_sets_both_on_the_page_and_by_script(lead, helpdesk):
    address = f"/assistants/{helpdesk.actor.pk}"
    form = {"terms": "", "mode": "enforce", "risk": "low", "reviewers": "compliance"}
    form |= {"sample_percent": 0, "open_to_asking": "True", "declines": "readily"}
    lead.pages.post(f"{address}/", form)
    (terms,) = expect(200, lead.get("/assistants"))["results"]
    assert (terms["open_to_asking"], terms["declines"]) == (True, "readily")
    for declines, status in (("rarely", 200), ("never", 422)):
        body = {"declines": declines}
        expect(status, lead.api.patch(f"/api/v1{address}", body, content_type="application/json"))
    assert Assistant.objects.values_list("open_to_asking", "declines").get() == (True, "rarely")


def test_only_an_answer_made_here_links_the_passages_found(reader, library, lead):
    ask(reader, library)
    made = Answer.objects.get()
    sent = library.submit(prompt_version=made.prompt_version)
    for page in ("", "read/"):
        link = f'<a href="/answers/{made.id}/offered/">Passages found</a>'
        assert link in lead.pages.get(f"/answers/{made.id}/{page}").text
        other = lead.pages.get(f"/answers/{sent['id']}/{page}")
        assert other.status_code == 200 and "/offered/" not in other.text


def test_an_answer_that_was_sent_costs_no_query_for_that_link(django_assert_num_queries, db):
    with django_assert_num_queries(0):
        assert not offers.has_offer(Answer(prompt_version="12"))
