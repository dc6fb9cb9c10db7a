import re
from hashlib import sha256
from html import unescape

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Risk
from reviewer.answers.models import Answer
from reviewer.jobs import outbox
from reviewer.ledger.models import Event, Head
from reviewer.library.lifecycle import set_withdrawn
from reviewer.review.answering.assigning import assign
from reviewer.review.answering.inputs import AssignmentIn
from reviewer.review.retiring import retire_answers
from reviewer.review.risk import raise_risk
from tests import workspace
from tests.intake.corrections import issue
from tests.review.auditing import approve, lower_the_fare, page, queries, sign, timeline, undo
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL, claim, expect, quoting


@pytest.fixture
def auditor(db):
    return workspace.person("auditor", "auditor")


def entries(person, answer, kind=None):
    found = timeline(person, answer)["entries"]
    return [each for each in found if kind in (None, each["kind"])]


def kinds(person, answer):
    return " ".join(each["kind"] for each in entries(person, answer))


def evidence(person, answer):
    return page(person, f"/audit/answers/{answer['id']}/evidence/")


def test_a_high_risk_answer_from_arrival_to_retirement(helpdesk, reviewer, teammate, lead, auditor):
    answer = helpdesk.submit()
    raise_risk(actor=lead.actor, answer_id=answer["id"], risk=Risk.HIGH, reason="A payment.")
    assign(actor=lead.actor, answer_id=answer["id"], given=AssignmentIn(assignee="reviewer"))
    first, _ = approve(answer, reviewer, teammate)
    sign(lead, answer)
    undo(reviewer, first)
    retire_answers(actor=lead.actor, answers=Answer.objects.all(), reason="Unused.")

    assert kinds(auditor, answer) == (
        "arrival risk assignment decision decision status sign_off released "
        "undo held sign_off_voided retirement status"
    )
    found = entries(auditor, answer)
    numbers = [each["event"] for each in found]
    assert numbers == sorted(numbers)
    assert Event.objects.get(pk=found[6]["event"]).action == "answer.signed"
    assert [found[at]["by"] for at in (0, 1, 3, 4, 6, 8)] == (
        ["helpdesk", "lead", "reviewer", "teammate", "lead", "reviewer"]
    )
    assert found[10]["details"] == {"Reason": "A decision was undone."}
    assert timeline(auditor, answer)["periods"] == [
        {"since": found[7]["at"], "until": found[8]["at"]}
    ]
    assert "Voided" in evidence(auditor, answer)


def test_a_decision_keeps_showing_the_text_of_its_time(helpdesk, reviewer, auditor):
    answer = helpdesk.submit()
    approve(answer, reviewer)
    revised = lower_the_fare()
    approve(answer, reviewer)

    assert kinds(auditor, answer) == "arrival decision released revision held decision released"
    first, second = entries(auditor, answer, "decision")
    seen = [
        [(x["version"], x["freshness"], x["in_force"], x["is_attached"]) for x in each["passages"]]
        for each in (first, second)
    ]
    assert seen == [[(1, "current", 1, False)], [(1, "edited", 2, False), (2, "current", 2, True)]]
    assert f"<mark>{FARE_RULE}</mark>" in re.sub(
        "</?span[^>]*>", "", page(auditor, first["passages"][0]["path"])
    )
    (revision,), (held,) = entries(auditor, answer, "revision"), entries(auditor, answer, "held")
    assert held["at"] == revision["at"]
    assert Event.objects.get(pk=revision["event"]).subject == revised.id
    assert "Brief pause" not in revision["details"]


def test_the_pause_for_an_unchanged_revision_is_owned_up_to(helpdesk, reviewer, auditor):
    answer = helpdesk.submit()
    approve(answer, reviewer)
    workspace.document("travel", TRAVEL.replace("30 days", "20 days"))
    (revision,) = entries(auditor, answer, "revision")
    assert "Release was refused while this version was read" in revision["details"]["Brief pause"]
    assert [each["until"] for each in timeline(auditor, answer)["periods"]] == [None]


def test_a_period_ends_before_any_job_has_noticed(helpdesk, reviewer, auditor):
    answer = helpdesk.submit()
    approve(answer, reviewer)
    set_withdrawn(actor=OPERATOR, key="travel", withdrawn=True)
    early = timeline(auditor, answer)["periods"]
    outbox.run_due()
    assert early[0]["until"]
    assert timeline(auditor, answer)["periods"] == early
    assert "Withdrawn: no →" in entries(auditor, answer, "document")[0]["details"]["Change"]


def test_a_later_match_leaves_what_was_shown_alone(helpdesk, reviewer, auditor):
    text = "Parking at the north gate is free for all staff on weekdays after six in the evening."
    sources = [{"id": "1", "text": text}]
    answer = helpdesk.submit(claim("Parking is free.", {"source": "1"}), sources=sources)
    approve(answer, reviewer)
    workspace.document("parking", text)
    (decision,), (match,) = entries(auditor, answer, "decision"), entries(auditor, answer, "match")
    assert [(x["document"], x["freshness"]) for x in decision["passages"]] == [(None, "unknown")]
    assert match["passages"][0]["document"] == "parking"
    workspace.document("parking", f"{text}\n\n# Bicycles\n\nThere is a rack.")
    paused = ["Brief pause" in each["details"] for each in entries(auditor, answer, "revision")]
    assert paused == [False, True]


def test_the_gate_result_is_given_by_claim(helpdesk, auditor):
    answer = expect(422, helpdesk.send(claim(), claim("Free.", quoting("not there"))))["answer"]
    (arrival,) = entries(auditor, answer)
    assert "blocked" in arrival["title"]
    assert arrival["details"]["Claim 2"].startswith("Quote not in the source")
    assert "Claim 1" not in arrival["details"]
    assert "not there" in evidence(auditor, answer)


def test_a_correction_and_its_original_point_to_each_other(helpdesk, reviewer, lead, auditor):
    answer = helpdesk.submit(claim(), claim("Receipts: 30 days.", quoting(RECEIPT_RULE)))
    reviewer.reject(answer["claims"][0])
    reviewer.decide(answer["claims"][1])
    corrected = issue(lead, answer)
    (replaced,) = entries(auditor, answer, "correction")
    arrival, kept = entries(auditor, corrected)[:2]
    assert (replaced["event"], replaced["by"]) == (arrival["event"], "lead")
    assert corrected["id"] in replaced["path"]
    assert answer["id"] in arrival["path"]
    assert (kept["by"], kept["passages"][0]["quote"]) == ("reviewer", RECEIPT_RULE)
    assert Event.objects.get(pk=kept["event"]).action == "decision.carried"
    assert "may not read" not in evidence(auditor, answer) + evidence(auditor, corrected)


@pytest.mark.parametrize("how", ["first of two", "undone"])
def test_a_lead_who_may_yet_decide_learns_no_verdict(helpdesk, reviewer, lead, auditor, how):
    answer = helpdesk.submit(risk="high" if how == "first of two" else "standard")
    decision = reviewer.reject(
        answer["claims"][0], note="Telltale.", citations=[quoting(RECEIPT_RULE)]
    )
    if how == "undone":
        undo(reviewer, decision)
    path = f"/audit/answers/{answer['id']}/"
    for text in (page(lead, path), evidence(lead, answer), str(timeline(lead, answer))):
        assert not re.search("reject|telltale|omits|only below|attached by|attached:", text.lower())
    assert not timeline(lead, answer)["is_complete"]
    assert "This record is incomplete" in evidence(lead, answer)
    assert "Telltale." in page(auditor, path)


def test_the_evidence_file_stands_alone_and_keeps_text_as_text(db, reviewer, auditor):
    markup = "</style><script>alert(1)</script><img src=//example.com/x>"
    content = f"Staff may fly. {markup} Not to Mars."
    workspace.document("travel", content, suffix=".txt")
    answer = workspace.assistant("helpdesk").submit(
        claim(markup, quoting("Staff may fly.")), question=markup, unknowns=[markup], model=markup
    )
    reviewer.reject(answer["claims"][0], correction=f"Not {markup}", note=markup)
    response = auditor.get(f"/answers/{answer['id']}/evidence")

    assert response["Content-Disposition"].startswith("attachment;")
    assert response["Content-Security-Policy"].startswith("default-src 'none'")
    assert not re.search('<(script|img|link)|href="[^#]|url\\(', response.text)
    assert "<mark>Staff may fly.</mark>" in response.text
    for part in (
        markup,
        "Not to Mars.",
        sha256(content.encode()).hexdigest(),
        Head.objects.get().hash,
    ):
        assert part in unescape(response.text)


def test_the_hashes_in_the_file_can_be_recomputed_as_it_says(helpdesk, reviewer, auditor, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    answer = helpdesk.submit()
    approve(answer, reviewer)
    text = evidence(auditor, answer)
    rows = re.findall(r'<tr id="event-(\d+)">(.*?)</tr>', text, re.DOTALL)
    assert len(rows) >= 3
    assert " JST</time>" in text
    for number, row in rows:
        previous, *fields, own = re.findall("<code>(?:<b>)?([^<]*)", row)
        array = '["{}",{},"{}"]'.format(previous, number, '","'.join(fields))
        assert sha256(array.encode()).hexdigest() == own


@pytest.mark.parametrize("suffix", ["", "evidence/"])
def test_more_claims_cost_no_more_queries(helpdesk, reviewer, auditor, suffix):
    short, long = helpdesk.submit(), helpdesk.submit(*[claim()] * 8)
    approve(short, reviewer)
    approve(long, reviewer)
    counts = {queries(auditor, f"/audit/answers/{x['id']}/{suffix}") for x in (short, long)}
    assert len(counts) == 1
