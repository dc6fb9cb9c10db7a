import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.answers.models import Answer
from reviewer.jobs.models import Delivery, Webhook
from reviewer.ledger.verification import verify
from reviewer.review.models import Decision, Slot
from reviewer.review.regrouping import regroup_document
from reviewer.review.retiring import retire_answers
from tests import workspace
from tests.intake.corrections import (
    CORRECTION,
    RECEIPTS,
    as_offered,
    issue,
    prefill,
    receipts,
    refusal,
    rejected_answer,
    send,
    states,
)
from tests.ledger.test_concurrency import at_once
from tests.workspace import RECEIPT_RULE, TRAVEL, claim, expect, quoting, uncited

BONUS = "Directors receive a yearly bonus of 40% of their base salary."
PHOTO = "A photograph is enough."


@pytest.fixture(autouse=True)
def _the_ledger_holds(db, _leave_nothing_behind):
    yield
    verify()


def regroup(key, *groups):
    regroup_document(actor=OPERATOR, key=key, groups=groups)


def decisions_on(member, its_claim):
    return expect(200, member.get(f"/claims/{its_claim['id']}/decisions"))["results"]


def undo(member, decision):
    return member.post(f"/decisions/{decision['id']}/undo")


def test_a_rejected_answer_is_corrected_reviewed_and_released(helpdesk, reviewer, teammate):
    asked = {"requester": {"id": "Ana"}, "metadata": {"desk": 4}, "external_id": "chat-1"}
    answer = rejected_answer(helpdesk, reviewer, **asked)
    corrected = issue(teammate, answer)

    assert [each["text"] for each in corrected["claims"]] == [CORRECTION, RECEIPTS]
    assert states(corrected) == ["pending", "accepted"]
    assert (corrected["corrects"], corrected["external_id"]) == (answer["id"], None)
    assert (corrected["metadata"], corrected["releasable"]) == ({"desk": 4}, False)
    stored = Answer.objects.get(pk=corrected["id"])
    assert (stored.issued_by, stored.requester_id) == (teammate.actor, "Ana")
    assert decisions_on(teammate, corrected["claims"][1])[0]["reviewer"] == "reviewer"

    reviewer.decide(corrected["claims"][0])
    replaced = helpdesk.answer(answer)
    assert not replaced["releasable"]
    released = helpdesk.answer({"id": replaced["replaced_by"]})
    assert released["released_text"] == f"{CORRECTION} {RECEIPTS}"


def test_the_prefill_has_the_right_evidence_and_makes_the_unanswerable_unknown(helpdesk, reviewer):
    answer = helpdesk.submit(claim(RECEIPTS), claim("Rail is free."), unknowns=["Taxis."])
    reviewer.reject(answer["claims"][0], "wrong_citation", None, citations=[quoting(RECEIPT_RULE)])
    reviewer.reject(answer["claims"][1], "not_in_source", None, unanswerable=True)

    offered = prefill(reviewer, answer)
    moved, dropped = offered["claims"]
    assert (moved["text"], moved["evidence"][0]["quote"]) == (RECEIPTS, RECEIPT_RULE)
    assert (moved["dropped"], dropped["dropped"]) == (False, True)
    assert offered["unknowns"][0] == "Taxis."
    assert offered["unknowns"][1].endswith("Rail is free.")
    assert states(issue(reviewer, answer)) == ["pending"]


def test_with_every_claim_dropped_it_declines(helpdesk, reviewer):
    answer = rejected_answer(helpdesk, reviewer)
    assert "at least one claim" in refusal(reviewer, answer, {"claims": []})
    corrected = issue(reviewer, answer, {"claims": [], "unknowns": ["Nothing covers it."]})
    assert (corrected["status"], corrected["releasable"]) == ("declined", False)


@pytest.mark.parametrize(
    ("change", "state"),
    [
        ({}, "accepted"),
        ({"text": "Receipts are due\r\nin 30 days. "}, "accepted"),
        ({"replaces": None, "citations": [quoting(RECEIPT_RULE)]}, "accepted"),
        ({"text": "Receipts are due in 31 days."}, "pending"),
        ({"citations": [quoting(PHOTO)]}, "pending"),
        ({"citations": [quoting(RECEIPT_RULE), quoting(PHOTO)]}, "pending"),
    ],
)
def test_only_an_unchanged_claim_keeps_its_decision(helpdesk, reviewer, change, state):
    answer = rejected_answer(helpdesk, reviewer)
    first, second = as_offered(reviewer, answer)["claims"]
    corrected = issue(reviewer, answer, {"claims": [second | change, first]})
    assert states(corrected) == [state, "pending"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"citations": [quoting("Anything goes.")]}, "Claim 1: The evidence fails the gate"),
        ({"citations": []}, "no evidence"),
        ({"text": claim()["text"]}, "This was rejected"),
        ({"replaces": "00000000-0000-0000-0000-000000000000"}, "not a claim of this answer"),
        ({"text": " "}, "blank"),
        ({"verdict": "accept"}, "unknown field"),
    ],
)
@pytest.mark.parametrize("mode", ["enforce", "observe"])
def test_what_fails_the_gate_is_not_stored(travel, reviewer, mode, change, cause):
    answer = rejected_answer(workspace.assistant("desk", mode=mode), reviewer)
    first, second = as_offered(reviewer, answer)["claims"]
    assert cause in refusal(reviewer, answer, {"claims": [first | change, second]})


def test_it_cites_only_what_the_issuer_and_the_asker_may_read(travel, reviewer):
    workspace.document("pay", BONUS, groups=["board"])
    sender = workspace.assistant("desk", groups=["board", "compliance"])
    answer = rejected_answer(sender, reviewer, requester={"id": "ana", "groups": ["board"]})
    hidden, missing = (
        refusal(reviewer, answer, {"claims": [claim(BONUS, quoting(BONUS, key))]})
        for key in ("pay", "absent")
    )
    assert hidden == missing
    regroup("travel", "compliance")
    assert "may no longer read" in refusal(reviewer, answer, as_offered(reviewer, answer))


def test_only_a_settled_rejection_can_be_corrected(helpdesk, reviewer, lead):
    answer, body = helpdesk.submit(claim(), receipts()), {"claims": [receipts()]}
    assert "Only a rejected" in refusal(reviewer, answer, body, 409)
    reviewer.reject(answer["claims"][0])
    assert "still in review" in refusal(reviewer, answer, body, 409)
    reviewer.decide(answer["claims"][1], "escalate", note="Unsure.")
    assert "still in review" in refusal(reviewer, answer, body, 409)
    lead.decide(answer["claims"][1])
    retire_answers(actor=OPERATOR, answers=Answer.objects.all(), reason="")
    assert "retired" in refusal(reviewer, answer, body, 409)


def test_only_its_reviewers_can_correct_it(helpdesk, reviewer, stranger):
    answer = rejected_answer(helpdesk, reviewer)
    body = as_offered(reviewer, answer)
    for caller, status in [
        (stranger, 404),
        (workspace.person("a", "auditor"), 403),
        (helpdesk, 403),
    ]:
        refusal(caller, answer, body, status)
        expect(status, caller.get(f"/answers/{answer['id']}/correction"))


def test_a_repeat_gives_the_same_correction_and_another_is_refused(helpdesk, reviewer, teammate):
    answer = rejected_answer(helpdesk, reviewer)
    body = as_offered(reviewer, answer)
    corrected = issue(reviewer, answer, body)
    assert expect(200, send(reviewer, answer, body))["id"] == corrected["id"]
    assert "already replaced" in refusal(teammate, answer, body, 409)
    assert "already replaced" in refusal(reviewer, answer, body | {"unknowns": ["Rail."]}, 409)


@pytest.mark.django_db(transaction=True)
def test_people_at_once_give_one_correction(helpdesk, reviewer, teammate, lead):
    answer = rejected_answer(helpdesk, reviewer)
    body = as_offered(reviewer, answer)
    replies = at_once(*(lambda x=x: send(x, answer, body) for x in (reviewer, teammate, lead)))
    assert sorted(reply.status_code for reply in replies) == [201, 409, 409]


def test_at_low_risk_the_correction_is_reviewed_before_release(travel, reviewer):
    sender = workspace.assistant("finder", risk="low")
    answer = sender.submit(claim(), receipts(), suggestions=["Ask finance."])
    reviewer.reject(answer["claims"][0])
    corrected = issue(reviewer, answer)
    assert (corrected["risk"], states(corrected)) == ("standard", ["pending", "pending"])
    assert (corrected["releasable"], corrected["suggestions"]) == (False, [])


def test_a_replaced_answers_unreviewed_claims_are_closed(travel, reviewer, teammate):
    answer = workspace.assistant("finder", risk="low").submit(claim(), receipts(), claim("Fly."))
    rejected, opened, unopened = answer["claims"]
    reviewer.reject(rejected)
    lease = teammate.lease(opened)
    issue(reviewer, answer)
    expect(409, teammate.send_decision(lease))
    assert "corrected" in expect(409, teammate.post(f"/claims/{unopened['id']}/lease"))["detail"]


def test_a_replaced_answers_risk_is_raised_on_its_correction(helpdesk, reviewer, lead):
    answer, raised = rejected_answer(helpdesk, reviewer), {"risk": "high", "reason": "Money."}
    corrected = issue(reviewer, answer)
    assert "corrected" in expect(409, lead.post(f"/answers/{answer['id']}/risk", raised))["detail"]
    assert expect(200, lead.post(f"/answers/{corrected['id']}/risk", raised))["risk"] == "high"


def test_a_rule_raises_its_risk_and_a_kept_vote_counts_as_one(helpdesk, reviewer, teammate):
    answer = rejected_answer(helpdesk, reviewer)
    rule = {"when": "document", "value": "travel", "risk": "high"}
    change_assistant(actor=OPERATOR, assistant=helpdesk.actor, risk_rules=[rule])
    corrected = issue(reviewer, answer)
    assert (corrected["risk"], states(corrected)) == ("high", ["pending", "pending"])
    teammate.decide(corrected["claims"][1])
    assert states(helpdesk.answer(corrected)) == ["pending", "accepted"]


def test_both_votes_and_a_ruling_carry_and_can_be_undone(helpdesk, reviewer, teammate, lead):
    answer = helpdesk.submit(claim(), receipts(), risk="high")
    for each in (reviewer, teammate):
        each.reject(answer["claims"][0])
    reviewer.decide(answer["claims"][1])
    teammate.decide(answer["claims"][1], citations=[quoting(PHOTO)])
    ruling = lead.decide(answer["claims"][1], citations=[quoting(PHOTO)])
    corrected = issue(reviewer, answer)
    kept = corrected["claims"][1]
    assert (corrected["risk"], kept["state"]) == ("high", "accepted")
    assert [each["quote"] for each in kept["citations"]] == [PHOTO]
    assert Decision.objects.filter(carried_from__isnull=False).count() == 3

    expect(409, undo(lead, ruling))
    expect(201, undo(lead, decisions_on(lead, kept)[-1]))
    # The two votes were on different evidence, and still are.
    assert states(helpdesk.answer(corrected)) == ["pending", "escalated"]


@pytest.mark.parametrize("is_followed", [True, False])
def test_evidence_is_carried_into_the_version_in_force(
    helpdesk, reviewer, monkeypatch, is_followed
):
    answer = rejected_answer(helpdesk, reviewer)
    if not is_followed:  # Compared, but the job has not reached the answer.
        monkeypatch.setattr("reviewer.review.revisions.following.restate_all", lambda answers: None)
    workspace.document("travel", TRAVEL.replace("30 days", "45 days"))
    corrected = issue(reviewer, answer)
    (citation,) = corrected["claims"][1]["citations"]
    assert states(corrected) == ["pending", "pending"]
    assert (citation["version"], citation["quote"]) == (2, RECEIPT_RULE.replace("30", "45"))


def test_an_edit_elsewhere_keeps_the_decision_once_it_is_compared(helpdesk, reviewer):
    answer = rejected_answer(helpdesk, reviewer)
    workspace.document("travel", f"{TRAVEL}\n## 3 Rail\n\nGo by rail.\n", indexed=False)
    assert "not been compared" in refusal(reviewer, answer, as_offered(reviewer, answer))
    workspace.outbox.run_due()
    assert states(issue(reviewer, answer)) == ["pending", "accepted"]


def test_passages_outside_the_library_and_greetings_are_kept(observed, reviewer):
    text = "Parking is free. Bikes go in the shed."
    answer = observed.submit(
        uncited("Hello!"),
        claim("Parking is free.", {"source": "1"}),
        claim("There is a shed.", {"source": "1", "quote": "the shed"}),
        claim(),
        sources=[{"id": "1", "text": text}],
    )
    greeting, parking, shed, flights = answer["claims"]
    reviewer.decide(greeting, "not_a_claim")
    reviewer.decide(parking)
    reviewer.decide(shed)
    reviewer.reject(flights, unanswerable=True)
    corrected = issue(reviewer, answer)
    assert states(corrected) == ["not_a_claim", "accepted", "accepted"]
    quotes = [each["quote"] for x in corrected["claims"] for each in x["citations"]]
    assert (quotes, corrected["releasable"]) == ([text, "the shed"], True)


def test_its_assistant_hears_of_the_replacement_once(helpdesk, reviewer):
    answer = rejected_answer(helpdesk, reviewer)
    webhook = Webhook.objects.create(url="https://example.com/hook")
    corrected = issue(reviewer, answer, {"claims": [receipts()]})
    expect(200, send(reviewer, answer, {"claims": [receipts()]}))
    heard = [each.payload for each in Delivery.objects.order_by("id")]
    webhook.delete()
    fields = ("id", "corrects", "replaced_by", "releasable", "sequence")
    assert [(each["type"], *map(each["data"].get, fields)) for each in heard] == [
        ("answer.releasable", corrected["id"], answer["id"], None, True, 1),
        ("answer.replaced", answer["id"], None, corrected["id"], False, 2),
    ]
    verify()


def test_no_later_correction_has_a_wider_audience(travel, reviewer):
    insider = workspace.person("insider", "reviewer", groups=["compliance", "board"])
    workspace.document("pay", BONUS, groups=["board"])
    sender = workspace.assistant("desk", groups=["board"], user_groups=["board"])
    answer = sender.submit(claim(BONUS, quoting(BONUS, "pay")))
    insider.reject(answer["claims"][0])
    second = issue(insider, answer, {"claims": [claim()]})
    insider.reject(second["claims"][0])
    third = issue(insider, second)

    def statuses():
        verify()
        return {reviewer.get(f"/answers/{each['id']}").status_code for each in (second, third)}

    assert statuses() == {404}
    regroup("travel", "compliance", "board")
    assert statuses() == {404}
    regroup("pay", "everyone")
    assert statuses() == {200}
    reviewer.lease(third["claims"][0])
    regroup("pay", "board")
    assert statuses() == {404}
    assert not Slot.objects.filter(holder=reviewer.actor).exists()
    assert reviewer.post("/queue/next").status_code == 204


@pytest.mark.parametrize("is_kept", [True, False])
def test_it_narrows_when_a_passage_is_matched_later(travel, reviewer, is_kept):
    sender = workspace.assistant("desk", groups=["board"])
    sources = [{"id": "1", "text": BONUS}]
    answer = sender.submit(claim(BONUS, {"source": "1"}), sources=sources)
    reviewer.reject(answer["claims"][0])
    corrected = issue(reviewer, answer, None if is_kept else {"claims": [receipts()]})
    workspace.document("pay", f"# Pay\n\n{BONUS}\n", groups=["board"])
    for each in (answer, corrected):
        expect(404, reviewer.get(f"/answers/{each['id']}"))
