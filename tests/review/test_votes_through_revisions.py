"""Which decisions count, once rulings, undos and revisions have come between them."""

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs import outbox
from reviewer.ledger.verification import verify
from reviewer.library.lifecycle import void_version
from reviewer.review.answering.signing import fingerprint, sign_off
from reviewer.review.dockets import lock_answer
from reviewer.review.revisions import matching
from tests import workspace
from tests.answers.helpers import FAQ, REVISED, first, states, undo
from tests.workspace import FARE_RULE, TRAVEL, claim, expect, quoting

OTHER_RULE = "Trains need no approval."


@pytest.fixture(autouse=True)
def _state_follows_from_facts(db):
    workspace.document("rail", OTHER_RULE)
    yield
    verify()


def test_undoing_a_ruling_brings_its_escalation_back(helpdesk, reviewer, teammate, lead):
    answer = helpdesk.submit(risk="high")
    reviewer.decide(first(answer), "escalate", note="Unsure.")
    ruling = lead.decide(first(answer))
    teammate.decide(first(answer))
    expect(201, undo(lead, ruling))
    assert states(helpdesk.answer(answer)) == ["escalated"]


def test_an_overruled_vote_is_no_disagreement_with_a_later_one(helpdesk, reviewer, teammate, lead):
    answer = helpdesk.submit(risk="high")
    reviewer.decide(first(answer))
    teammate.decide(first(answer), "not_a_claim")
    lead.reject(first(answer))
    workspace.document("travel", REVISED)
    reviewer.reject(first(answer))
    workspace.document("travel", TRAVEL)
    assert states(helpdesk.answer(answer)) == ["rejected"]


def test_a_distant_edit_between_two_reviews_is_no_disagreement(helpdesk, reviewer, teammate):
    answer = helpdesk.submit(risk="high")
    workspace.document("travel", REVISED)
    reviewer.decide(first(answer))
    workspace.document("travel", REVISED.replace("photograph", "scan"))
    teammate.decide(first(answer))
    assert states(helpdesk.answer(answer)) == ["accepted"]


def test_the_same_words_in_two_places_are_different_evidence(helpdesk, reviewer, teammate):
    text = workspace.document("twice", f"# A\n\n{FARE_RULE}\n\n# B\n\n{FARE_RULE}\n").content.text
    answer = helpdesk.submit(risk="high")
    for member, start in ((reviewer, text.index(FARE_RULE)), (teammate, text.rindex(FARE_RULE))):
        place = {"start": start, "end": start + len(FARE_RULE)}
        member.decide(first(answer), citations=[quoting(FARE_RULE, "twice", **place)])
    assert states(helpdesk.answer(answer)) == ["escalated"]


def test_release_stops_at_once_when_the_other_reviewers_evidence_changes(
    helpdesk, reviewer, teammate, lead
):
    answer, signer = helpdesk.submit(risk="high"), workspace.person("signer", "lead").actor
    reviewer.decide(first(answer))
    teammate.decide(first(answer), "escalate", note="Unsure.")
    lead.decide(first(answer), citations=[quoting(OTHER_RULE, "rail")])
    shown = fingerprint(lock_answer(signer, answer["id"]))
    sign_off(actor=signer, answer_id=answer["id"], shown=shown, prove=lambda: "password")
    assert helpdesk.answer(answer)["releasable"]
    workspace.document("travel", REVISED, indexed=False)
    assert not helpdesk.answer(answer)["releasable"]
    outbox.run_due()
    assert helpdesk.answer(answer)["status"] == "stale"


def test_release_stops_at_once_when_a_disagreement_returns(helpdesk, reviewer, teammate):
    answer = helpdesk.submit()
    reviewer.decide(first(answer), "not_a_claim")
    workspace.document("travel", REVISED)
    teammate.decide(first(answer), citations=[quoting(OTHER_RULE, "rail")])
    assert helpdesk.answer(answer)["releasable"]
    void_version(actor=OPERATOR, key="travel", number=2, reason="A draft.")
    assert not helpdesk.answer(answer)["releasable"]
    outbox.run_due()
    assert states(helpdesk.answer(answer)) == ["escalated"]


def test_a_passage_that_is_accepted_again_while_it_is_matched_is_not_left_loose(
    helpdesk, reviewer, monkeypatch
):
    cited = claim("So.", quoting(FARE_RULE), {"source": "1"})
    answer = helpdesk.submit(cited, sources=[FAQ])
    workspace.document("travel", REVISED)
    save = matching._save

    def accept_first(matches):
        monkeypatch.undo()
        reviewer.decide(first(answer))
        save(matches)

    monkeypatch.setattr(matching, "_save", accept_first)
    workspace.document("parking", FAQ["text"])
    evidence = first(helpdesk.answer(answer))["citations"]
    assert {each["document"] for each in evidence} == {"travel", "parking"}
