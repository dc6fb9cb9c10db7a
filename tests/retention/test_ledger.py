"""A purge leaves the chain whole, and gives no cover to anything else."""

import pytest
from django.db import IntegrityError, transaction

from evalset.snapshots.models import FrozenCase
from reviewer.accounts.actors import OPERATOR
from reviewer.answers.models import Answer, Claim
from reviewer.jobs import outbox
from reviewer.ledger.erasing import Erasure
from reviewer.ledger.hashing import SPENT
from reviewer.ledger.models import Event, Tombstone
from reviewer.retention.answers import purge_answer
from reviewer.review.models import Decision
from tests.ledger.tampering import fault, undone_afterwards, verify, without_triggers
from tests.retention.world import purge
from tests.workspace import expect


@pytest.fixture
def two(helpdesk, reviewer, lead):
    """Rejected answers, whose cases share the event of a snapshot. The first is to be purged."""
    answers = [helpdesk.submit() for _ in range(2)]
    for answer in answers:
        reviewer.reject(answer["claims"][0])
    outbox.run_due()
    expect(201, lead.post("/snapshots", {"name": "Both"}))
    return answers


def blank_unasked(rows):
    erasure = Erasure()
    erasure.blank(rows)
    return erasure


def test_what_a_purge_leaves_is_still_bound_by_the_original_events(two, lead):
    gone, kept = (each["id"] for each in two)
    head, hashes = verify(), list(Event.objects.order_by("pk").values_list("facts_hash", "hash"))
    purge(lead, two[0])
    verify("--head", head)
    assert (
        list(Event.objects.order_by("pk").values_list("facts_hash", "hash"))[: len(hashes)]
        == hashes
    )

    for rows, change in [
        (Decision.objects.filter(answer=gone), {"verdict": "accept"}),
        (Decision.objects.filter(answer=gone), {"reviewer": lead.actor}),
        (Decision.objects.filter(answer=gone), {"note": "Written afterwards."}),
        (Answer.objects.filter(pk=gone), {"metadata": ""}),
        (FrozenCase.objects.filter(answer=kept), {"content": "{}"}),
        (FrozenCase.objects.filter(answer=kept), {"content": ""}),
        (Claim.objects.filter(answer=kept), {"text": ""}),
        (Tombstone.objects.filter(pk=gone), {"seal": "0" * 64}),
        (Event.objects.filter(subject=gone), {"salt": "0" * SPENT}),
    ]:
        with undone_afterwards():
            with without_triggers():
                assert rows.update(**change)
            assert "wrote was altered" in fault(), change

    with undone_afterwards():
        erasure = blank_unasked(Claim.objects.filter(answer=kept))
        assert "is not covered by any event" in fault()
        erasure.record(OPERATOR)
        assert "no purge of it is on record" in fault()


def test_a_purge_launders_no_earlier_alteration(two):
    gone = two[0]["id"]
    for rows, change in [
        (Claim.objects.filter(answer=gone), {"text": "Other words."}),
        (Claim.objects.filter(answer=gone), {"text": ""}),
        (Decision.objects.filter(answer=gone), {"reason": "other"}),
        (FrozenCase.objects.exclude(answer=gone), {"content": "{}"}),
    ]:
        with undone_afterwards():
            with without_triggers():
                rows.update(**change)
            before = fault()
            purge_answer(actor=OPERATOR, answer_id=Answer.objects.get(pk=gone).id, reason="Asked.")
            assert fault() == before


def test_the_triggers_let_through_only_the_blanking_of_a_row_with_a_tombstone(two, lead):
    gone, kept = (each["id"] for each in two)
    purge(lead, two[0])
    for rows, change in [
        (Claim.objects.filter(answer=kept), {"text": ""}),
        (Claim.objects.filter(answer=gone), {"text": "Other words."}),
        (Decision.objects.filter(answer=gone), {"verdict": "accept"}),
        (Decision.objects.filter(answer=gone), {"carried_from": Decision.objects.first()}),
        (Tombstone.objects.all(), {"seal": ""}),
        (Event.objects.filter(subject=kept), {"salt": "0" * SPENT}),
        (Event.objects.filter(subject=gone, action="answer.submitted"), {"salt": "0" * SPENT}),
        (Event.objects.filter(action="snapshot.frozen"), {"salt": "0" * SPENT, "actor": "system"}),
    ]:
        with pytest.raises(IntegrityError, match="cannot be changed"), transaction.atomic():
            rows.update(**change)


def test_a_salt_goes_with_the_last_of_its_events_text(two, lead):
    def spent():
        salts = Event.objects.values_list("action", "salt")
        return sorted(action for action, salt in salts if len(salt) == SPENT)

    purge(lead, two[0])
    assert {"answer.submitted", "claim.decided"} <= set(spent())
    assert "snapshot.frozen" not in spent()
    purge(lead, two[1])
    assert "snapshot.frozen" in spent()
    assert spent().count("answer.submitted") == 2
    verify()
