import re

import pytest

from tests import workspace
from tests.answers.helpers import (
    BONUS_RULE,
    FAQ,
    REVISED,
    citation_of,
    codes,
    first,
    listed,
    offered,
    refusal,
    restricted_pay,
    span_of,
    undo,
)
from tests.review.screen import Screen, open_claim, press
from tests.workspace import FARE_RULE, RECEIPT_RULE, claim, expect, quoting, uncited

BONUS = [quoting(BONUS_RULE, "pay")]


@pytest.fixture
def insider(db):
    return workspace.person("insider", "reviewer", groups=["compliance", "hr"])


@pytest.mark.parametrize("faulty", [uncited(), claim("Be quick.", quoting("within 90 days"))])
def test_a_violating_claim_is_accepted_only_with_evidence(observed, reviewer, faulty):
    answer = observed.submit(faulty)
    lease = reviewer.lease(first(answer))
    assert "attach evidence" in refusal(422, reviewer.send_decision(lease))
    decision = expect(201, reviewer.send_decision(lease, citations=[quoting(RECEIPT_RULE)]))
    now = observed.answer(answer)
    assert (codes(now), citation_of(now)["quote"], now["releasable"]) == ([], RECEIPT_RULE, True)
    undo(reviewer, decision)
    assert observed.answer(answer) == answer


@pytest.mark.parametrize(
    ("citation", "code"),
    [
        ({"document": "travel"}, "imprecise_citation"),
        (quoting("a", "nowhere"), "unknown_source"),
        (quoting("within 90 days"), "quote_mismatch"),
        (quoting("fare"), "ambiguous_quote"),
        (quoting(FARE_RULE, version=1), "source_changed"),
        (BONUS[0], "not_entitled"),
    ],
)
def test_attached_evidence_passes_the_same_gate(travel, insider, citation, code):
    lease = insider.lease(first(restricted_pay(mode="observe").submit(uncited())))
    workspace.document("travel", REVISED)
    attached = [quoting(RECEIPT_RULE), citation]
    assert code in refusal(422, insider.send_decision(lease, citations=attached))


def test_evidence_must_be_readable_by_the_reviewer_and_the_assistant(helpdesk, reviewer, insider):
    payroll = restricted_pay()
    for member, sender in [(reviewer, payroll), (insider, helpdesk)]:
        lease = member.lease(first(sender.submit(requester={"groups": ["hr"]})))
        missing = refusal(422, member.send_decision(lease, citations=[quoting("a", "nowhere")]))
        assert refusal(422, member.send_decision(lease, citations=BONUS)) == missing


def test_restricted_evidence_narrows_the_audience_even_after_undo(travel, reviewer, insider):
    answer = restricted_pay(user_groups=["hr"]).submit(claim(), claim())
    lease = reviewer.lease(answer["claims"][1])
    decision = insider.decide(first(answer), citations=BONUS)
    assert refusal(404, reviewer.send_decision(lease))
    assert (listed(reviewer), offered(reviewer)) == ([], None)
    undo(insider, decision)
    assert (listed(reviewer), offered(reviewer)) == ([], None)
    assert listed(insider) == [answer["id"]]


def test_an_acceptance_on_the_version_in_force_releases_a_checking_answer(helpdesk, reviewer):
    answer = helpdesk.submit(claim("Be quick.", quoting(RECEIPT_RULE)))
    workspace.document("travel", REVISED)
    lease = reviewer.lease(first(answer))
    assert refusal(422, reviewer.send_decision(lease, citations=[quoting(RECEIPT_RULE, version=1)]))
    expect(201, reviewer.send_decision(lease, citations=[quoting(RECEIPT_RULE)]))
    assert helpdesk.answer(answer)["releasable"]


def test_attached_evidence_goes_out_of_date_like_any_other(observed, reviewer):
    answer = observed.submit(uncited())
    reviewer.decide(first(answer), citations=[quoting(FARE_RULE)])
    workspace.document("travel", REVISED)
    assert not observed.answer(answer)["releasable"]


def test_a_reviewer_can_narrow_a_chunk(helpdesk, reviewer):
    answer = helpdesk.submit(claim("Park upstairs.", {"source": "1"}), sources=[FAQ])
    reviewer.decide(first(answer), citations=[{"source": "1", "quote": "level two"}])
    assert citation_of(helpdesk.answer(answer))["quote"] == "level two"


def test_neighbouring_sentences_chosen_on_the_screen_become_one_citation(observed, reviewer):
    answer = observed.submit(uncited())
    screen, path = open_claim(reviewer, first(answer)), f"/review/claims/{first(answer)['id']}"
    chosen = [span_of(reviewer, words)["span"] for words in ("photograph", "submitted")]
    assert chosen[0] in reviewer.pages.get(f"{path}/options/", {"q": "photograph"}).text
    both = f"{RECEIPT_RULE} A photograph is enough."
    assert Screen(reviewer.pages.get(f"{path}/evidence/", {"evidence": chosen})).marks == [both]
    press(reviewer, screen, "accept", evidence=chosen)
    assert citation_of(observed.answer(answer))["quote"] == both


def test_a_choice_that_names_nothing_is_refused(helpdesk, reviewer):
    screen = open_claim(reviewer, first(helpdesk.submit()))
    for value in ("x", "a:b", "a:1:2", screen.claim_id, f"{screen.claim_id}:0:{10**30}"):
        assert press(reviewer, screen, "accept", evidence=value).status_code in (404, 422)


def test_an_uncited_claim_is_offered_the_passages_that_its_answer_cites(observed, reviewer):
    unused = {"id": "2", "text": "Nothing cites this."}
    answer = observed.submit(uncited(), claim("So.", {"source": "1"}), sources=[FAQ, unused])
    screen = open_claim(reviewer, first(answer))
    options = reviewer.pages.get(f"/review/claims/{screen.claim_id}/options/").text
    assert unused["text"] not in options
    press(reviewer, screen, "accept", evidence=re.search(r'value="(.+?)"', options)[1])
    assert first(observed.answer(answer))["citations"][0]["quote"] in FAQ["text"]
