from datetime import timedelta
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import pytest
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.accounts.models import Confirmation, Person
from reviewer.answers.models import Answer
from reviewer.ledger.verification import verify
from reviewer.review.answering.signers import Bar, Parts, names_the_same_person
from reviewer.review.answering.signing import MEANING
from reviewer.review.models import SignOff
from tests import workspace
from tests.answers.helpers import FAQ, bonus_claim, first, history, queries_of, restricted_pay, undo
from tests.approval.pages import (
    give_password,
    lower_the_fare,
    read,
    shown_to,
    sign,
    sign_in_again,
    sign_path,
    try_to_sign,
    words,
)
from tests.intake.corrections import issue, rejected_answer
from tests.workspace import FARE_RULE, TRAVEL, claim, expect


def standing(sender, answer):
    now = sender.answer(answer)
    return now["status"], now["releasable"], now["sign_off"] and now["sign_off"]["name"]


def test_a_signature_releases_the_answer_and_shows_name_time_and_meaning(helpdesk, passed, lead):
    answer = passed()
    assert standing(helpdesk, answer) == ("awaiting_signoff", False, None)
    sign(lead, answer)
    assert standing(helpdesk, answer) == ("approved", True, "lead")
    signed = SignOff.objects.get()
    assert (signed.method, len(signed.decisions)) == ("password", 4)
    assert helpdesk.answer(answer)["sign_off"]["meaning"] == MEANING
    assert f"Signed by lead on {signed.at.day} {signed.at:%b %Y, %H:%M} UTC" in read(lead, answer)
    assert MEANING in read(lead, answer)
    verify()


def test_the_signer_first_sees_everything(passed, lead):
    answer = passed(unknowns=["Rail is not covered."], metadata={"amount": 12000})
    page = words(lead.pages.get(sign_path(answer)))
    for shown in (FARE_RULE, "Receipts are due", "Rail is not", "amount: 12000", MEANING):
        assert shown in page
    assert page.count("reviewer accepted") == page.count("teammate accepted") == 2


def test_signing_sends_them_to_sign_in_again_and_back(passed, lead):
    answer = passed()
    give_password(lead)
    detour = urlsplit(lead.pages.post(sign_path(answer), {"shown": shown_to(lead, answer)}).url)
    assert detour.path == "/account/confirm/"
    assert not SignOff.objects.exists()

    sign_in_again(lead)
    (back,) = parse_qs(detour.query)["next"]
    assert "Sign as lead" in lead.pages.get(back).text
    assert "changed while" not in lead.pages.get(back).text
    workspace.document("travel", TRAVEL + "\n## 3 Hotels\n\nAny will do.\n")
    assert "changed while" in lead.pages.get(back).text


def test_one_sign_in_gives_one_signature_and_a_double_click_is_harmless(helpdesk, passed, lead):
    one, other = passed(), passed()
    form = {"shown": shown_to(lead, one)}
    sign(lead, one)
    assert lead.pages.post(sign_path(one), form).url == f"/answers/{one['id']}/"
    detour = lead.pages.post(sign_path(other), {"shown": shown_to(lead, other)})
    assert detour.url.startswith("/account/confirm/")
    assert SignOff.objects.count() == 1


def test_a_second_lead_is_told_that_it_is_signed(passed, lead, second_lead):
    answer = passed()
    shown = shown_to(second_lead, answer)
    sign(lead, answer)
    late = try_to_sign(second_lead, answer, shown)
    assert (late.status_code, "already signed" in late.text) == (409, True)


def test_a_change_since_reading_is_a_conflict_that_spends_nothing(passed, lead, reviewer):
    answer = passed()
    shown = shown_to(lead, answer)
    undo(reviewer, history(reviewer, first(answer))[0])
    reviewer.decide(first(answer))
    refused = try_to_sign(lead, answer, shown)
    assert (refused.status_code, "changed while" in refused.text) == (409, True)
    assert (SignOff.objects.count(), Confirmation.objects.count()) == (0, 1)


def test_reading_one_answer_does_not_sign_another(passed, lead):
    assert try_to_sign(lead, passed(), shown_to(lead, passed())).status_code == 409


@pytest.mark.parametrize("risk", ["low", "standard", "high"])
def test_only_an_answer_that_awaits_it_is_signed(helpdesk, reviewer, lead, risk):
    answer = helpdesk.submit(risk=risk)
    reviewer.decide(first(answer))
    refused = try_to_sign(lead, answer)
    assert (refused.status_code, "not awaiting sign-off" in refused.text) == (409, True)


def test_evidence_outside_the_library_cannot_be_signed(helpdesk, reviewer, teammate, lead):
    answer = helpdesk.submit(claim("Send them.", {"source": "1"}), sources=[FAQ], risk="high")
    reviewer.decide(first(answer))
    teammate.decide(first(answer))
    assert "must be in the library" in try_to_sign(lead, answer).text
    assert "Read and sign" not in read(lead, answer)
    assert not SignOff.objects.exists()


def test_a_version_that_is_still_being_read_stops_a_signature(passed, lead):
    answer = passed()
    shown = shown_to(lead, answer)
    lower_the_fare(indexed=False)
    assert "not been compared" in try_to_sign(lead, answer, shown).text
    assert not SignOff.objects.exists()


def test_an_asker_who_lost_access_stops_a_signature(db):
    payroll = restricted_pay(user_groups=["hr"], risk="high")
    answer = payroll.submit(bonus_claim())
    *both, lead = (workspace.person(x, "lead", groups=["compliance", "hr"]) for x in "abc")
    for each in both:
        each.decide(first(answer))
    change_assistant(actor=OPERATOR, assistant=payroll.actor, user_groups=[])
    assert "may not read a cited document" in try_to_sign(lead, answer).text
    assert not SignOff.objects.exists()


def test_whoever_asked_is_told_why_not_and_who_could(passed, lead, second_lead):
    answer = passed(requester={"id": "LEAD"})
    assert try_to_sign(lead, answer, shown_to(second_lead, answer)).status_code == 403
    assert "asked in your name. It can be signed by second lead." in read(lead, answer)


@pytest.mark.parametrize(
    ("asker", "name", "same"),
    [
        ("Ada@Example.com", "ada@example.com", True),
        ("ada@example.com", "Ada", True),
        ("ADA", "ada@example.com", True),
        (" ÉLODIE  ROY ", "élodie roy", True),
        ("u-17", "ada", True),  # Their subject at the provider.
        ("ada@example.com", "ada@example.org", False),
        ("adam", "ada", False),
        ("", "@ada", False),
    ],
)
def test_which_requester_ids_name_a_person(asker, name, same):
    person = Person(username=name, sso_identity="https://id.example.com U-17")
    assert names_the_same_person(asker, person) == same


def test_whoever_ruled_cannot_sign_and_leads_see_that_nobody_can(
    helpdesk, reviewer, teammate, lead, stranger
):
    answer = helpdesk.submit(risk="high")
    reviewer.decide(first(answer))
    teammate.reject(first(answer))
    lead.decide(first(answer))
    assert try_to_sign(lead, answer).status_code == 403
    assert "You decided one of its claims. Nobody is able to sign it." in read(lead, answer)
    assert "Nobody is able to sign 1 answer." in words(lead.pages.get("/queue/"))
    other = workspace.person("other", "lead")
    assert "Nobody is able" not in words(lead.pages.get("/queue/"))
    sign(other, answer)


def test_an_escalation_or_an_undone_decision_is_no_vote(helpdesk, reviewer, lead, second_lead):
    answer = helpdesk.submit(risk="high")
    undo(lead, lead.decide(first(answer)))
    lead.decide(first(answer), "escalate", note="Unsure.")
    second_lead.decide(first(answer))
    reviewer.decide(first(answer))
    sign(lead, answer)


def test_whoever_issued_any_answer_in_a_line_of_corrections_is_barred(helpdesk, lead, second_lead):
    latest = Answer.objects.get(pk=helpdesk.submit()["id"])
    others = [workspace.person(name, "lead").actor for name in "ab"]
    for issuer in (lead.actor, *others):
        latest.corrects_id, latest.id, latest.issued_by = latest.id, uuid4(), issuer
        latest.save(force_insert=True)
    parts = Parts([latest])
    assert {parts.bar(each, latest) for each in (lead.actor, *others)} == {Bar.ISSUED}
    assert parts.bar(second_lead.actor, latest) is None


def test_a_decision_that_was_carried_over_is_a_vote(
    helpdesk, reviewer, teammate, lead, second_lead
):
    corrected = issue(second_lead, rejected_answer(helpdesk, reviewer, lead, risk="high"))
    reviewer.decide(first(corrected))
    teammate.decide(first(corrected))
    assert "You decided one of its claims." in words(try_to_sign(lead, corrected))
    assert "You issued this corrected answer" in words(try_to_sign(second_lead, corrected))
    sign(workspace.person("third lead", "lead"), corrected)
    verify()


def test_a_recovered_account_is_not_named_as_a_signer(passed, lead):
    Person.objects.filter(pk=lead.actor.pk).update(recovered_at=timezone.now() - timedelta(hours=1))
    assert "reset your account less than a day ago. Nobody is able" in read(lead, passed())


def test_only_leads_of_its_audience_reach_the_page_and_no_token_signs(
    passed, reviewer, stranger, lead
):
    answer = passed()
    for member, status in ((reviewer, 403), (stranger, 404)):
        assert member.pages.get(sign_path(answer)).status_code == status
        assert try_to_sign(member, answer, shown_to(lead, answer)).status_code == status
    by_token = lead.api.post(sign_path(answer), {"shown": shown_to(lead, answer)})
    assert by_token.url.startswith("/account/sign-in/")
    assert not SignOff.objects.exists()


def test_an_undo_voids_it_for_good(helpdesk, passed, lead, reviewer):
    answer = passed()
    sign(lead, answer)
    expect(201, undo(reviewer, history(reviewer, first(answer))[0]))
    assert standing(helpdesk, answer) == ("in_review", False, None)
    reviewer.decide(first(answer))
    assert standing(helpdesk, answer) == ("awaiting_signoff", False, None)
    sign(lead, answer)
    page = read(lead, answer)
    assert page.count("✓ Signed") == page.count("because reviewer undid a decision on claim 1") == 1
    verify()


def test_a_changed_source_voids_it_and_an_edit_elsewhere_does_not(helpdesk, passed, lead):
    answer = passed()
    sign(lead, answer)
    workspace.document("travel", TRAVEL + "\n## 3 Hotels\n\nAny will do.\n")
    assert standing(helpdesk, answer) == ("approved", True, "lead")
    lower_the_fare()
    assert standing(helpdesk, answer) == ("stale", False, None)
    assert "because a cited source changed" in read(lead, answer)
    verify()


def test_no_risk_is_above_a_signed_answers_so_a_raise_leaves_it(helpdesk, passed, lead):
    answer = passed()
    sign(lead, answer)
    expect(200, lead.post(f"/answers/{answer['id']}/risk", {"risk": "high", "reason": "Again."}))
    assert standing(helpdesk, answer) == ("approved", True, "lead")


def test_signatures_cost_a_list_one_query_however_many(helpdesk, passed, lead):
    answers = [passed(), passed()]
    counts = [len(queries_of(lambda: helpdesk.get("/answers")))]
    for answer in answers:
        sign(lead, answer)
        counts.append(len(queries_of(lambda: helpdesk.get("/answers"))))
    assert counts[1:] == [counts[0] + 1] * 2
