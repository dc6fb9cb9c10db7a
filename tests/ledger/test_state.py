"""State has no triggers and no hashes: `verify` derives it again from the facts."""

from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewer.answers.models import AnswerState, Audience, ClaimState
from reviewer.review import replay
from reviewer.review.models import LoosePassage, SignOff, Slot
from tests.ledger.tampering import fault, undone_afterwards, verify
from tests.workspace import claim


def state_of(answer):
    return AnswerState.objects.filter(answer=answer["id"])


def standings_of(answer):
    return ClaimState.objects.filter(claim__answer=answer["id"])


def test_a_flipped_claim_state_is_named(sent):
    rejected = sent["claims"][0]["id"]
    ClaimState.objects.filter(claim=rejected).update(state="accepted")
    assert rejected in fault()


def test_a_flipped_doubt_is_named(sent):
    standing = ClaimState.objects.get(claim=sent["claims"][0]["id"])
    standing.is_doubted = not standing.is_doubted
    standing.save()
    assert str(standing.pk) in fault()


def test_each_changed_column_of_an_answers_state_is_named(sent, teammate):
    changes = {
        "status": "approved",
        "risk": "low",
        "audience": Audience.objects.of(frozenset()),
        "is_retired": True,
        "is_released": True,
        "is_open": False,
        "checkpoints": 0,
        "outdated": {"any": "edited"},
        "replaced_by_id": UUID(int=1),
        "sign_off_id": UUID(int=1),
        "signed_decisions": [],
        "assignee": teammate.actor,
    }
    for column, value in changes.items():
        with undone_afterwards():
            state_of(sent).update(**{column: value})
            if column == "audience":
                Slot.objects.update(audience=value)
            assert sent["id"] in fault(), column


@pytest.mark.parametrize("states", [state_of, standings_of])
def test_a_deleted_state_is_reported(sent, states):
    states(sent).delete()
    assert "is missing" in fault()


def test_a_stale_claim_flipped_to_accepted_is_named(stale):
    standings_of(stale).update(state="accepted")
    state_of(stale).update(status="approved", is_open=False)
    Slot.objects.all().delete()
    assert stale["claims"][0]["id"] in fault()
    state_of(stale).update(outdated={})  # From which "accepted" would follow.
    assert stale["id"] in fault()


def test_a_forged_sign_off_is_named(unsigned, lead):
    forged = SignOff(answer_id=unsigned["id"], person=lead.actor, at=timezone.now(), decisions=[])
    state_of(unsigned).update(sign_off_id=forged.id, signed_decisions=[], status="approved")
    assert unsigned["id"] in fault()
    forged.save()
    assert f"SignOff {forged.id} is not covered" in fault()


def test_a_sign_off_stretched_to_other_decisions_is_named(signed):
    state_of(signed).update(signed_decisions=[])
    assert signed["id"] in fault()


def test_a_lowered_risk_is_named(unsigned):
    state_of(unsigned).update(risk="standard", status="approved")
    assert unsigned["id"] in fault()


def test_an_answer_brought_out_of_retirement_is_named(retired):
    state_of(retired).update(is_retired=False, status="in_review")
    assert retired["id"] in fault()


def test_an_answer_cut_off_from_its_correction_is_named(replaced):
    state_of(replaced).update(replaced_by_id=None)
    assert replaced["id"] in fault()


def test_a_claim_taken_out_of_the_queue_is_named(sent):
    pending = sent["claims"][2]["id"]
    Slot.objects.filter(claim=pending).delete()
    assert pending in fault()


@pytest.mark.parametrize("batch", [1, 100])
def test_a_slot_filed_under_another_answer_is_named(sent, retired, monkeypatch, batch):
    monkeypatch.setattr(replay, "BATCH", batch)
    slot = Slot.objects.earliest("pk")
    with undone_afterwards():
        Slot.objects.filter(pk=slot.pk).update(answer=retired["id"])
        assert str(slot.claim_id) in fault()
    slot.pk, slot.answer_id = None, retired["id"]
    slot.save()
    assert str(slot.claim_id) in fault()


def test_a_passage_that_lost_its_marks_is_reported(sent):
    LoosePassage.objects.all().delete()
    assert sent["id"] in fault()


def test_a_passage_without_words_is_not_taken_for_one_that_lost_them(helpdesk):
    helpdesk.submit(claim("It is blank.", {"source": "1"}), sources=[{"id": "1", "text": "- - -"}])
    assert len(verify()) == 64


def test_no_answer_hides_between_batches(helpdesk, monkeypatch):
    monkeypatch.setattr(replay, "BATCH", 2)
    for answer in [helpdesk.submit() for _ in range(5)]:
        with undone_afterwards():
            state_of(answer).update(status="approved")
            assert answer["id"] in fault()


def test_more_answers_take_no_more_queries(sent, helpdesk, reviewer):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            verify()
        return len(captured)

    before = queries()
    for _ in range(3):
        reviewer.decide(helpdesk.submit()["claims"][0])
    assert queries() == before
